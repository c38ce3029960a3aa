package dev.bellows.kernel.function;

import dev.bellows.kernel.column.Slices;

/** Comparisons of words. They give 0 or 1 with no branch, since data would mispredict it. */
public final class Comparisons {
  private Comparisons() {}

  public static long equal(long left, long right) {
    long difference = left ^ right;
    return ((difference - 1) & ~difference) >>> 63;
  }

  public static long less(long left, long right) {
    long difference = left - right;
    return (difference ^ ((left ^ right) & (difference ^ left))) >>> 63;
  }

  public static long not(long truth) {
    return truth ^ 1;
  }

  /** The set is ascending little-endian words. */
  public static boolean inSet(long value, byte[] set, long slice) {
    int low = 0;
    int high = Slices.length(slice) / 8;
    while (low < high) {
      int middle = (low + high) >>> 1;
      long member = Memory.readLong(set, Slices.start(slice) + 8 * middle);
      if (member == value) {
        return true;
      }
      if (member < value) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }
}
