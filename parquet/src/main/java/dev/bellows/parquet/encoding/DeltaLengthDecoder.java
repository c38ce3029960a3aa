package dev.bellows.parquet.encoding;

import dev.bellows.kernel.column.Slices;

/** DELTA_LENGTH_BYTE_ARRAY: all the lengths as deltas, then all the bytes. */
final class DeltaLengthDecoder extends SequentialDecoder {
  private final DeltaIntegerDecoder lengths;
  private final ByteCursor cursor;

  DeltaLengthDecoder(ByteCursor cursor, long[] scratch) {
    super(scratch);
    this.lengths = DeltaIntegerDecoder.splitFrom(cursor, scratch);
    this.cursor = cursor;
  }

  @Override
  void next(long[] out, int from, int to) {
    lengths.next(out, from, to);
    for (int i = from; i < to; i++) {
      out[i] = Slices.of(cursor.take(out[i]), (int) out[i]);
    }
  }

  @Override
  public byte[] bytes() {
    return cursor.bytes();
  }
}
