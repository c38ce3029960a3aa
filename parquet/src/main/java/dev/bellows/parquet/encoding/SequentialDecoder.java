package dev.bellows.parquet.encoding;

/** An encoding in which a value is found only by decoding those before it. */
abstract class SequentialDecoder implements ValueDecoder {
  private final long[] scratch;
  private int decoded;

  /** The scratch array holds a batch, and may be overwritten between calls. */
  SequentialDecoder(long[] scratch) {
    this.scratch = scratch;
  }

  /** Decodes the next {@code to - from} values. */
  abstract void next(long[] out, int from, int to);

  @Override
  public final void read(int shift, long[] out, int from, int to) {
    while (decoded < from + shift) {
      int unwanted = Math.min(from + shift - decoded, scratch.length);
      next(scratch, 0, unwanted);
      decoded += unwanted;
    }
    next(out, from, to);
    decoded = to + shift;
  }

  @Override
  public final void gather(int[] indexes, int shift, long[] out, int from, int to) {
    int first = indexes[from];
    read(first + shift, scratch, 0, indexes[to - 1] - first + 1);
    for (int i = from; i < to; i++) {
      out[i] = scratch[indexes[i] - first];
    }
  }
}
