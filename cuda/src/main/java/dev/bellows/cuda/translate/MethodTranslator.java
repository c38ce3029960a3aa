package dev.bellows.cuda.translate;

import static org.objectweb.asm.Opcodes.*;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.IincInsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.VarInsnNode;
import org.objectweb.asm.tree.analysis.Analyzer;
import org.objectweb.asm.tree.analysis.AnalyzerException;
import org.objectweb.asm.tree.analysis.BasicInterpreter;
import org.objectweb.asm.tree.analysis.BasicValue;
import org.objectweb.asm.tree.analysis.Frame;

/**
 * Writes one method as C, a statement for each instruction, with labels and goto. Each local and
 * each place on the operand stack becomes one variable for each type that it ever holds.
 */
final class MethodTranslator {
  private final Translator translator;
  private final MethodNode method;
  private final String description;
  private final Frame<BasicValue>[] frames;
  private final Set<String> declarations = new LinkedHashSet<>();

  /** The index of the instruction being translated. */
  private int at;

  MethodTranslator(Translator translator, String owner, MethodNode method) {
    this.translator = translator;
    this.method = method;
    description = owner + "." + method.name;
    if (!method.tryCatchBlocks.isEmpty()) {
      throw new UntranslatableException(description + " catches exceptions");
    }
    try {
      frames = new Analyzer<>(new BasicInterpreter()).analyze(owner, method);
    } catch (AnalyzerException e) {
      throw new UntranslatableException(description + " is malformed: " + e.getMessage());
    }
  }

  String definition(String name) {
    List<String> parameters = new ArrayList<>();
    int slot = 0;
    for (Type parameter : Type.getArgumentTypes(method.desc)) {
      parameters.add(typeName(parameter) + " " + variable("local", slot, parameter));
      slot += parameter.getSize();
    }
    StringBuilder body = new StringBuilder();
    for (at = 0; at < frames.length; at++) {
      if (frames[at] != null) {
        body.append("  ").append(statement(method.instructions.get(at))).append(";\n");
      }
    }
    parameters.forEach(declarations::remove);
    StringBuilder text = new StringBuilder("\nDEVICE ");
    text.append(typeName(Type.getReturnType(method.desc))).append(' ').append(name);
    text.append('(').append(String.join(", ", parameters)).append(") {\n");
    declarations.forEach(declaration -> text.append("  ").append(declaration).append(";\n"));
    return text.append(body).append("}\n").toString();
  }

  private String statement(AbstractInsnNode instruction) {
    if (instruction instanceof LabelNode label) {
      return label(label) + ":";
    }
    return switch (instruction.getOpcode()) {
      case ILOAD, LLOAD, FLOAD, DLOAD, ALOAD -> push(local(((VarInsnNode) instruction).var));
      case ISTORE, LSTORE, FSTORE, DSTORE, ASTORE -> store(((VarInsnNode) instruction).var);
      case IINC -> increment((IincInsnNode) instruction);
      case BIPUSH, SIPUSH -> push(Integer.toString(((IntInsnNode) instruction).operand));
      case LDC -> push(Operations.literal(((LdcInsnNode) instruction).cst));
      case GETSTATIC -> pushTable((FieldInsnNode) instruction);
      case NOP, POP, POP2 -> "";
      case DUP, DUP2 -> duplicate();
      case INVOKESTATIC -> call((MethodInsnNode) instruction);
      case GOTO -> "goto " + label(((JumpInsnNode) instruction).label);
      case TABLESWITCH -> tableSwitch((TableSwitchInsnNode) instruction);
      case LOOKUPSWITCH -> lookupSwitch((LookupSwitchInsnNode) instruction);
      case IRETURN, LRETURN, FRETURN, DRETURN, ARETURN -> "return " + operand(0);
      case RETURN -> "return";
      default -> operation(instruction);
    };
  }

  private String operation(AbstractInsnNode instruction) {
    int opcode = instruction.getOpcode();
    String value = Operations.value(opcode);
    if (value != null) {
      return push(withOperands(value));
    }
    String store = Operations.store(opcode);
    if (store != null) {
      return withOperands(store);
    }
    String condition = Operations.condition(opcode);
    if (condition != null) {
      return "if ("
          + withOperands(condition)
          + ") goto "
          + label(((JumpInsnNode) instruction).label);
    }
    throw new UntranslatableException(description + " uses the JVM's opcode " + opcode);
  }

  private String store(int slot) {
    Type type = frames[at].getStack(frames[at].getStackSize() - 1).getType();
    return variable("local", slot, type) + " = " + operand(0);
  }

  private String increment(IincInsnNode instruction) {
    String local = local(instruction.var);
    return local + " = add(" + local + ", " + instruction.incr + ")";
  }

  private String pushTable(FieldInsnNode field) {
    return push(translator.addTable(field.owner, field.name));
  }

  private String duplicate() {
    int size = frames[at].getStackSize();
    int copies = frames[at + 1].getStackSize() - size;
    StringJoiner assignments = new StringJoiner("; ");
    for (int i = size; i < size + copies; i++) {
      assignments.add(stack(i, at + 1) + " = " + stack(i - copies, at));
    }
    return assignments.toString();
  }

  private String call(MethodInsnNode callee) {
    String name = translator.addMethod(callee.owner, callee.name, callee.desc);
    List<String> arguments = Collections.nCopies(Type.getArgumentCount(callee.desc), "%s");
    String call = withOperands(name + "(" + String.join(", ", arguments) + ")");
    return Type.getReturnType(callee.desc).getSort() == Type.VOID ? call : push(call);
  }

  private String tableSwitch(TableSwitchInsnNode table) {
    List<Integer> keys = IntStream.rangeClosed(table.min, table.max).boxed().toList();
    return jumpByKey(keys, table.labels, table.dflt);
  }

  private String lookupSwitch(LookupSwitchInsnNode lookup) {
    return jumpByKey(lookup.keys, lookup.labels, lookup.dflt);
  }

  private String jumpByKey(List<Integer> keys, List<LabelNode> targets, LabelNode otherwise) {
    StringBuilder text = new StringBuilder("switch (" + operand(0) + ") {\n");
    for (int i = 0; i < keys.size(); i++) {
      text.append("    case ").append(Operations.literal(keys.get(i)));
      text.append(": goto ").append(label(targets.get(i))).append(";\n");
    }
    return text + "  }\n  goto " + label(otherwise);
  }

  private String withOperands(String template) {
    int count = template.split("%s", -1).length - 1;
    Object[] operands = new Object[count];
    for (int i = 0; i < count; i++) {
      operands[i] = operand(count - 1 - i);
    }
    return template.formatted(operands);
  }

  private String push(String expression) {
    return stack(frames[at + 1].getStackSize() - 1, at + 1) + " = " + expression;
  }

  private String operand(int depth) {
    return stack(frames[at].getStackSize() - 1 - depth, at);
  }

  private String stack(int index, int instruction) {
    return variable("stack", index, frames[instruction].getStack(index).getType());
  }

  private String local(int slot) {
    return variable("local", slot, frames[at].getLocal(slot).getType());
  }

  private String variable(String kind, int index, Type type) {
    String name = kind + index + "_" + typeName(type);
    declarations.add(typeName(type) + " " + name);
    return name;
  }

  private String label(LabelNode label) {
    return "label" + method.instructions.indexOf(label);
  }

  private static String typeName(Type type) {
    return switch (type.getSort()) {
      case Type.VOID -> "void";
      case Type.LONG -> "i64";
      case Type.FLOAT -> "float";
      case Type.DOUBLE -> "double";
      case Type.ARRAY, Type.OBJECT -> "Array";
      default -> "i32";
    };
  }
}
