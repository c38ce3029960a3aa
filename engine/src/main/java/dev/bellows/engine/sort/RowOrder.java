package dev.bellows.engine.sort;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Strings;
import java.util.List;

/** Compares rows one pair at a time. */
public final class RowOrder {
  private final SortKey[] keys;

  public RowOrder(List<SortKey> keys) {
    this.keys = keys.toArray(new SortKey[0]);
  }

  public int compare(Column[] left, int leftRow, Column[] right, int rightRow) {
    for (SortKey key : keys) {
      int order = compare(key, left[key.column()], leftRow, right[key.column()], rightRow);
      if (order != 0) {
        return order;
      }
    }
    return 0;
  }

  private static int compare(SortKey key, Column left, int leftRow, Column right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      int nullsLast = Boolean.compare(left.isNull(leftRow), right.isNull(rightRow));
      return key.nullsFirst() ? -nullsLast : nullsLast;
    }
    int order = compareValues(left, leftRow, right, rightRow);
    return key.descending() ? -order : order;
  }

  /** Ascending, for values that are not null. */
  public static int compareValues(Column left, int leftRow, Column right, int rightRow) {
    long first = left.values[leftRow];
    long second = right.values[rightRow];
    return switch (left.type) {
      case INT32, INT64 -> Long.compare(first, second);
      case FLOAT32, FLOAT64 -> Long.compare(rank(first, true), rank(second, true));
      case BYTES ->
          Strings.compare(left.bytes, left.slice(leftRow), right.bytes, right.slice(rightRow));
      case WIDE_DECIMAL -> {
        int order = Long.compare(left.highWord(leftRow), right.highWord(rightRow));
        yield order != 0 ? order : Long.compareUnsigned(first, second);
      }
    };
  }

  /** A word that orders as the value does, for values of one word. */
  public static long rank(long word, boolean floating) {
    return floating ? Floats.rank(Double.longBitsToDouble(word)) : word;
  }
}
