package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression.Call;
import dev.bellows.kernel.expression.Expression.Constant;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expression.Null;
import dev.bellows.kernel.expression.Expression.Special;
import dev.bellows.kernel.expression.Expression.Text;
import java.io.ByteArrayOutputStream;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;

/**
 * An expression split into a shape, from which bytecode is made, and that bytecode's arguments. The
 * class has one method, which every device runs:
 *
 * <pre>{@code
 * static boolean run(int start, int end, long[] out, boolean[] outNulls,
 *     long[] constants, byte[] pool, long[][] values, boolean[][] nulls, byte[][] bytes)
 * }</pre>
 *
 * <p>The last three have an entry for each of {@link #inputs}; byte strings come as slices, never
 * as ids. It returns whether it wrote {@link Expression#UNFINISHED} for a row.
 *
 * <p>The careful variant reads every input's nulls, and leaves a row unfinished where a wide
 * decimal input holds {@code UNFINISHED}, which callers put in place of values over 64 bits. The
 * other variant does neither. {@code outNulls} is written only if {@link #writesNulls}.
 */
public final class KernelProgram {
  public static final String METHOD = "run";
  public static final MethodType SIGNATURE =
      MethodType.methodType(
          boolean.class,
          int.class,
          int.class,
          long[].class,
          boolean[].class,
          long[].class,
          byte[].class,
          long[][].class,
          boolean[][].class,
          byte[][].class);

  /** {@link #bytesSource} of a result whose slices point into the pool. */
  public static final int POOL = -1;

  private final Expression root;
  private final List<Input> inputs = new ArrayList<>();
  private final String shape;
  private final long[] constants;
  private final byte[] pool;
  private final boolean hasNullConstant;

  public KernelProgram(Expression root) {
    this.root = root;
    Splitter splitter = new Splitter(inputs);
    splitter.visit(root);
    shape = splitter.shape.toString();
    constants = splitter.constants.stream().mapToLong(Long::longValue).toArray();
    pool = splitter.pool.toByteArray();
    hasNullConstant = splitter.hasNullConstant;
  }

  public Expression root() {
    return root;
  }

  /** The distinct columns read. */
  public List<Input> inputs() {
    return inputs;
  }

  /** Programs of equal shape have the same bytecode. */
  public String shape() {
    return shape;
  }

  public long[] constants() {
    return constants;
  }

  public byte[] pool() {
    return pool;
  }

  public boolean writesNulls(boolean careful) {
    return careful || hasNullConstant;
  }

  /** For a BYTES result: the index in {@link #inputs} whose bytes it slices, or {@link #POOL}. */
  public int bytesSource() {
    Input source = Expressions.slicedInput(root);
    return source == null ? POOL : indexOf(inputs, source);
  }

  public byte[] bytecode(boolean careful) {
    return new KernelEmitter(this, careful).emit();
  }

  static int indexOf(List<Input> inputs, Input input) {
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i).ordinal() == input.ordinal()) {
        return i;
      }
    }
    return -1;
  }

  /** Numbers the constants in the order in which {@link KernelEmitter} meets them. */
  private static final class Splitter {
    private final List<Input> inputs;
    private final StringBuilder shape = new StringBuilder();
    private final List<Long> constants = new ArrayList<>();
    private final ByteArrayOutputStream pool = new ByteArrayOutputStream();
    private boolean hasNullConstant;

    Splitter(List<Input> inputs) {
      this.inputs = inputs;
    }

    void visit(Expression node) {
      if (node instanceof Input input) {
        visitInput(input);
      } else if (node instanceof Constant constant) {
        constants.add(constant.word());
        shape.append('?');
      } else if (node instanceof Text text) {
        constants.add(Slices.of(pool.size(), text.bytes().length));
        pool.writeBytes(text.bytes());
        shape.append('"');
      } else if (node instanceof Null) {
        hasNullConstant = true;
        shape.append("null");
      } else if (node instanceof Call call) {
        shape.append(call.function().owner()).append('.').append(call.function().name());
      } else {
        shape.append(((Special) node).form());
      }
      shape.append(node.type() == Type.BYTES ? '[' : '(');
      node.children().forEach(this::visit);
      shape.append(')');
    }

    private void visitInput(Input input) {
      if (indexOf(inputs, input) < 0) {
        inputs.add(input);
      }
      shape.append(input.type() == Type.WIDE_DECIMAL ? 'w' : '#').append(indexOf(inputs, input));
    }
  }
}
