package dev.bellows.kernel.column;

/** A range of a byte array in one word: [start:32][length:32]. Zero is the empty range. */
public final class Slices {
  private Slices() {}

  public static long of(int start, int length) {
    return ((long) start << 32) | length;
  }

  public static int start(long slice) {
    return (int) (slice >>> 32);
  }

  public static int length(long slice) {
    return (int) slice;
  }

  public static int end(long slice) {
    return start(slice) + length(slice);
  }
}
