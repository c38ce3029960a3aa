package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** Runs one kernel on the CPU. For one thread. */
final class KernelRunner {
  private static final boolean[] UNUSED = {};

  private final KernelProgram program;
  private final int bytesSource;
  private final long[][] values;
  private final boolean[][] nulls;
  private final byte[][] bytes;
  private final ColumnBuffer[] scratch;
  private final ColumnBuffer output = new ColumnBuffer();
  private final ColumnBuffer noNulls = new ColumnBuffer();
  private final @Nullable MethodHandle[] variants = new MethodHandle[2];
  private boolean unfinished;

  KernelRunner(Expression expression) {
    program = new KernelProgram(expression);
    bytesSource = program.bytesSource();
    int inputs = program.inputs().size();
    values = new long[inputs][];
    nulls = new boolean[inputs][];
    bytes = new byte[inputs][];
    scratch = ColumnBuffer.array(inputs);
  }

  boolean leftUnfinished() {
    return unfinished;
  }

  Column run(Column[] columns, int rows) {
    boolean careful = bind(columns, rows);
    long[] out = output.values(rows);
    boolean[] outNulls = program.writesNulls(careful) ? output.nulls(rows) : UNUSED;
    unfinished = invoke(careful, rows, out, outNulls);
    boolean[] resultNulls = program.writesNulls(careful) && any(outNulls, rows) ? outNulls : null;
    Type type = program.root().type();
    if (type != Type.BYTES) {
      return Column.ofNumbers(type, out, resultNulls);
    }
    byte[] sliced = bytesSource == KernelProgram.POOL ? program.pool() : bytes[bytesSource];
    return Column.ofSlices(sliced, out, resultNulls);
  }

  /** Returns whether these inputs need the careful variant. */
  private boolean bind(Column[] columns, int rows) {
    boolean careful = false;
    for (int i = 0; i < values.length; i++) {
      Column column = scratch[i].flatten(columns[program.inputs().get(i).ordinal()], rows);
      careful |= column.nulls != null || column.high != null;
      values[i] = column.high == null ? column.values : markWide(column, rows, scratch[i]);
      nulls[i] = column.nulls == null ? noNulls.nulls(rows) : column.nulls;
      bytes[i] = column.bytes;
    }
    return careful;
  }

  private boolean invoke(boolean careful, int rows, long[] out, boolean[] outNulls) {
    MethodHandle kernel = variants[careful ? 1 : 0];
    if (kernel == null) {
      kernel = KernelCache.get(program, careful);
      variants[careful ? 1 : 0] = kernel;
    }
    long[] constants = program.constants();
    try {
      return (boolean)
          kernel.invokeExact(
              0, rows, out, outNulls, constants, program.pool(), values, nulls, bytes);
    } catch (Error e) {
      throw e;
    } catch (Throwable e) {
      throw new IllegalStateException("A kernel failed: " + program.shape(), e);
    }
  }

  private static long[] markWide(Column column, int rows, ColumnBuffer buffer) {
    long[] words = buffer.values(rows);
    for (int row = 0; row < rows; row++) {
      words[row] = column.fitsOneWord(row) ? column.values[row] : Expression.UNFINISHED;
    }
    return words;
  }

  private static boolean any(boolean[] flags, int rows) {
    for (int row = 0; row < rows; row++) {
      if (flags[row]) {
        return true;
      }
    }
    return false;
  }
}
