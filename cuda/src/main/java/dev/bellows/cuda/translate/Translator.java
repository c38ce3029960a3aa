package dev.bellows.cuda.translate;

import dev.bellows.kernel.expression.KernelProgram;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Memory;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Builds one CUDA C source from Java methods and all that they use. The subset is static methods
 * over primitives and their arrays that never allocate, throw or recurse; what is outside it raises
 * {@link UntranslatableException}.
 */
public final class Translator {
  private static final String PRELUDE = Resources.cuda("prelude.cu");

  private final StringBuilder source = new StringBuilder(PRELUDE);
  private final Map<String, ClassNode> classes = new HashMap<>();
  private final Set<String> defined = new HashSet<>();
  private final Set<String> inProgress = new HashSet<>();

  /** Defines the careful variant of a program's method, under this name. */
  public void addProgram(String name, KernelProgram program) {
    String descriptor = KernelProgram.SIGNATURE.toMethodDescriptorString();
    define(name, parse(program.bytecode(true)), KernelProgram.METHOD, descriptor);
  }

  /** Defines a row function, and returns its name in C. */
  public String addFunction(RowFunction function) {
    return addMethod(function.owner(), function.name(), function.descriptor());
  }

  public String source() {
    return source.toString();
  }

  String addMethod(String owner, String method, String descriptor) {
    String parameters = descriptor.substring(1, descriptor.indexOf(')')).replace('[', 'a');
    String name = identifier(owner, method + "_" + parameters);
    if (owner.startsWith("java/") || owner.equals(Type.getInternalName(Memory.class))) {
      if (!PRELUDE.contains(" " + name + "(")) {
        throw new UntranslatableException("prelude.cu has no " + name);
      }
    } else if (!defined.contains(name)) {
      define(name, classes.computeIfAbsent(owner, Translator::load), method, descriptor);
    }
    return name;
  }

  /** Defines a copy of a static final array, and returns an expression for it. */
  String addTable(String owner, String field) {
    String name = identifier(owner, field);
    Table table = Table.read(owner, field);
    if (defined.add(name)) {
      source.append(table.definition(name));
    }
    return table.reference(name);
  }

  /** Callees are appended while the caller is translated, so they come before it. */
  private void define(String name, ClassNode owner, String method, String descriptor) {
    if (!inProgress.add(name)) {
      throw new UntranslatableException(name + " is recursive");
    }
    String definition =
        new MethodTranslator(this, owner.name, find(owner, method, descriptor)).definition(name);
    source.append(definition);
    inProgress.remove(name);
    defined.add(name);
  }

  private static MethodNode find(ClassNode owner, String name, String descriptor) {
    return owner.methods.stream()
        .filter(method -> method.name.equals(name) && method.desc.equals(descriptor))
        .filter(method -> method.instructions.size() > 0)
        .findFirst()
        .orElseThrow(() -> new UntranslatableException(owner.name + " has no code for " + name));
  }

  private static String identifier(String owner, String member) {
    return (owner.substring(owner.lastIndexOf('/') + 1) + "_" + member).replaceAll("\\W", "_");
  }

  private static ClassNode load(String internalName) {
    return parse(Resources.read(internalName + ".class"));
  }

  private static ClassNode parse(byte[] bytecode) {
    ClassNode node = new ClassNode();
    new ClassReader(bytecode).accept(node, ClassReader.SKIP_DEBUG | ClassReader.SKIP_FRAMES);
    return node;
  }
}
