package dev.bellows.kernel.column;

import org.jspecify.annotations.Nullable;

/**
 * Reusable room for one column. Each call overwrites the last result. Byte strings are never
 * copied: the result slices the source's bytes.
 */
public final class ColumnBuffer {
  private long[] values = {};
  private long[] high = {};
  private boolean[] nulls = {};
  private int[] positions = {};

  public static ColumnBuffer[] array(int length) {
    ColumnBuffer[] buffers = new ColumnBuffer[length];
    for (int i = 0; i < length; i++) {
      buffers[i] = new ColumnBuffer();
    }
    return buffers;
  }

  public long[] values(int rows) {
    if (values.length < rows) {
      values = new long[capacityFor(rows)];
    }
    return values;
  }

  public long[] high(int rows) {
    if (high.length < rows) {
      high = new long[capacityFor(rows)];
    }
    return high;
  }

  public boolean[] nulls(int rows) {
    if (nulls.length < rows) {
      nulls = new boolean[capacityFor(rows)];
    }
    return nulls;
  }

  public int[] positions(int rows) {
    if (positions.length < rows) {
      positions = new int[capacityFor(rows)];
    }
    return positions;
  }

  /** As {@link #gather}, but a position of -1 gives null. */
  public Column gatherOrNull(Column source, int[] positions, int rows) {
    long[] words = values(rows);
    long[] upper = source.high == null ? null : high(rows);
    boolean[] absent = nulls(rows);
    boolean any = false;
    for (int row = 0; row < rows; row++) {
      int position = positions[row];
      absent[row] = position < 0 || source.isNull(position);
      any |= absent[row];
      words[row] = position < 0 ? 0 : source.values[position];
      if (upper != null) {
        upper[row] = position < 0 ? 0 : source.highWord(position);
      }
    }
    return new Column(
        source.type, words, any ? absent : null, upper, source.bytes, source.dictionary);
  }

  /** The source may be this buffer's last result, if the positions ascend. */
  public Column gather(Column source, int[] positions, int rows) {
    return new Column(
        source.type,
        gather(source.values, positions, rows, values(rows)),
        source.nulls == null ? null : gatherNulls(source.nulls, positions, rows),
        source.high == null ? null : gather(source.high, positions, rows, high(rows)),
        source.bytes,
        source.dictionary);
  }

  public Column range(Column source, int from, int rows) {
    if (from == 0) {
      return source;
    }
    System.arraycopy(source.values, from, values(rows), 0, rows);
    if (source.nulls != null) {
      System.arraycopy(source.nulls, from, nulls(rows), 0, rows);
    }
    if (source.high != null) {
      System.arraycopy(source.high, from, high(rows), 0, rows);
    }
    return new Column(
        source.type,
        values,
        source.nulls == null ? null : nulls,
        source.high == null ? null : high,
        source.bytes,
        source.dictionary);
  }

  /** Replaces dictionary ids with slices. */
  public Column flatten(Column source, int rows) {
    if (source.dictionary == null) {
      return source;
    }
    long[] slices = values(rows);
    lookUp(source.dictionary.slices, source.values, rows, slices);
    if (source.nulls != null) {
      for (int row = 0; row < rows; row++) {
        slices[row] = source.nulls[row] ? 0 : slices[row];
      }
    }
    return Column.ofSlices(source.bytes, slices, source.nulls);
  }

  /** Row {@code i} of the result is the row of {@code table} that {@code ids[i]} names. */
  public Column lookUp(Column table, long[] ids, int rows) {
    lookUp(table.values, ids, rows, values(rows));
    if (table.nulls != null) {
      boolean[] target = nulls(rows);
      for (int row = 0; row < rows; row++) {
        target[row] = table.nulls[(int) ids[row]];
      }
    }
    return new Column(
        table.type, values, table.nulls == null ? null : nulls, null, table.bytes, null);
  }

  private static void lookUp(long[] table, long[] ids, int rows, long[] target) {
    for (int row = 0; row < rows; row++) {
      target[row] = table[(int) ids[row]];
    }
  }

  private static long[] gather(long[] source, int[] positions, int rows, long[] target) {
    for (int row = 0; row < rows; row++) {
      target[row] = source[positions[row]];
    }
    return target;
  }

  private boolean @Nullable [] gatherNulls(boolean[] source, int[] positions, int rows) {
    boolean[] target = nulls(rows);
    boolean any = false;
    for (int row = 0; row < rows; row++) {
      boolean isNull = source[positions[row]];
      target[row] = isNull;
      any |= isNull;
    }
    return any ? target : null;
  }

  private static int capacityFor(int rows) {
    return Math.max(rows, Math.min(2 * rows, Batch.MAX_ROWS));
  }
}
