package dev.bellows.engine.block;

import dev.bellows.kernel.column.Column;

/** The least and greatest of some words. With no words, the minimum is above the maximum. */
public record Range(long minimum, long maximum) {
  public static final Range EMPTY = new Range(Long.MAX_VALUE, Long.MIN_VALUE);

  public static Range of(long[] words, int rows) {
    long minimum = Long.MAX_VALUE;
    long maximum = Long.MIN_VALUE;
    for (int row = 0; row < rows; row++) {
      minimum = Math.min(minimum, words[row]);
      maximum = Math.max(maximum, words[row]);
    }
    return new Range(minimum, maximum);
  }

  /** Leaves nulls out. */
  public static Range of(Column column, int rows) {
    if (column.nulls == null) {
      return of(column.values, rows);
    }
    long minimum = Long.MAX_VALUE;
    long maximum = Long.MIN_VALUE;
    for (int row = 0; row < rows; row++) {
      minimum = Math.min(minimum, column.nulls[row] ? minimum : column.values[row]);
      maximum = Math.max(maximum, column.nulls[row] ? maximum : column.values[row]);
    }
    return new Range(minimum, maximum);
  }

  public Range union(Range other) {
    return new Range(Math.min(minimum, other.minimum), Math.max(maximum, other.maximum));
  }

  /** Whether there are from 1 to {@code count} integers in the range. */
  public boolean spansAtMost(long count) {
    return minimum <= maximum && Long.compareUnsigned(maximum - minimum, count) < 0;
  }
}
