package dev.bellows.engine.sort;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.function.Floats;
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

  public static int compare(SortKey key, Column left, int leftRow, Column right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      int nullsLast = Boolean.compare(left.isNull(leftRow), right.isNull(rightRow));
      return key.nullsFirst() ? -nullsLast : nullsLast;
    }
    int order = left.compare(leftRow, right, rightRow);
    return key.descending() ? -order : order;
  }

  /** A word that orders as the value does, for values of one word. */
  public static long rank(long word, boolean floating) {
    return floating ? Floats.rank(Double.longBitsToDouble(word)) : word;
  }
}
