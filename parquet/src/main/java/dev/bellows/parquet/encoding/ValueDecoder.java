package dev.bellows.parquet.encoding;

/**
 * The values of one page, addressed by their index in it. Each call asks only for indexes beyond
 * those of the last: at least one, spanning at most a batch. A number comes as its sign-extended
 * bits, and a byte string as a slice of {@link #bytes}.
 */
public interface ValueDecoder {
  /** Sets {@code out[i]} to value {@code i + shift}, for {@code from <= i < to}. */
  void read(int shift, long[] out, int from, int to);

  /** Sets {@code out[i]} to value {@code indexes[i] + shift}. The indexes ascend. */
  void gather(int[] indexes, int shift, long[] out, int from, int to);

  /** The array that the last call's slices point into. */
  byte[] bytes();
}
