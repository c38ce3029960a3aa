package dev.bellows.engine.hash;

import dev.bellows.engine.block.Range;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;

/**
 * Where one column lies in a packed key: so many bits of its distance from a base, and above them
 * one for null if it has met any.
 */
record KeyField(long base, int bits, boolean nullable, int shift) {
  /** Set in a packed word if the key does not fit. */
  static final long MISFIT = Long.MIN_VALUE;

  /** A range that has had to grow will grow again. */
  private static final int SPARE_BITS = 2;

  static KeyField covering(Range range, boolean nullable, int shift) {
    boolean empty = range.minimum() > range.maximum();
    int bits = empty ? 0 : Long.SIZE - Long.numberOfLeadingZeros(range.maximum() - range.minimum());
    return new KeyField(empty ? 0 : range.minimum(), bits, nullable, shift);
  }

  /** This field, moved and made to cover a range that holds all of its values so far. */
  KeyField widened(Range range, boolean withNulls, int newShift) {
    KeyField exact = covering(range, nullable || withNulls, newShift);
    if (exact.bits <= bits && holds(range.minimum()) && holds(range.maximum())) {
      return new KeyField(base, bits, exact.nullable, newShift);
    }
    int wider = Math.max(exact.bits + SPARE_BITS, bits + 1);
    long below = range.minimum() < base ? 1L << (wider - 1) : 0;
    return new KeyField(exact.base - below, wider, exact.nullable, newShift);
  }

  private boolean holds(long value) {
    return (value - base) >>> bits == 0;
  }

  int end() {
    return shift + bits + (nullable ? 1 : 0);
  }

  void pack(Column column, int rows, long[] words) {
    long[] values = column.values;
    if (column.nulls == null) {
      for (int row = 0; row < rows; row++) {
        words[row] |= code(values[row]);
      }
      return;
    }
    long ofNull = nullable ? 1L << (shift + bits) : MISFIT;
    for (int row = 0; row < rows; row++) {
      long isNull = column.nulls[row] ? -1 : 0;
      words[row] |= (code(values[row]) & ~isNull) | (ofNull & isNull);
    }
  }

  private long code(long value) {
    long excess = (value - base) >>> bits;
    return (value - base) << shift | ((excess | -excess) & MISFIT);
  }

  Column unpack(Type type, long[] words, int rows) {
    long[] values = new long[rows];
    boolean[] nulls = nullable ? new boolean[rows] : null;
    for (int row = 0; row < rows; row++) {
      values[row] = base + (words[row] >>> shift & ((1L << bits) - 1));
    }
    for (int row = 0; nulls != null && row < rows; row++) {
      nulls[row] = (words[row] >>> (shift + bits) & 1) != 0;
      values[row] = nulls[row] ? 0 : values[row];
    }
    return Column.ofNumbers(type, values, nulls);
  }
}
