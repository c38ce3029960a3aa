package dev.bellows.kernel.device;

/** Spark's unsafe rows, end to end. Row {@code i} lies between {@code starts[i]} and the next. */
@SuppressWarnings("ArrayRecordComponent")
public record RowPage(byte[] bytes, int[] starts) {
  /** Below what the collector treats as a huge array. One row may exceed it. */
  public static final int BYTES = 1 << 18;

  public int rows() {
    return starts.length - 1;
  }

  public int size() {
    return starts[rows()];
  }
}
