package dev.bellows.parquet.encoding;

import org.apache.parquet.io.ParquetDecodingException;

/**
 * DELTA_BINARY_PACKED: a header with the first value, then blocks of [smallest delta][a width for
 * each miniblock][miniblocks]. A miniblock packs how far each delta lies above the smallest.
 */
final class DeltaIntegerDecoder extends SequentialDecoder {
  private final ByteCursor cursor;
  private final int unusedBits;
  private final int miniblocksInBlock;
  private final int miniblockLength;
  private int valuesLeft;
  private boolean atFirstValue = true;
  private long previous;

  private long smallestDelta;
  private int nextWidthOffset;
  private int miniblocksLeft;
  private int width;
  private int packedOffset;
  private int usedOfMiniblock;

  /** Sums wrap around at {@code bits}, which is 32 or 64. */
  DeltaIntegerDecoder(ByteCursor cursor, int bits, long[] scratch) {
    super(scratch);
    this.cursor = cursor;
    unusedBits = Long.SIZE - bits;
    int blockLength = cursor.readCount();
    miniblocksInBlock = cursor.readCount();
    miniblockLength = miniblocksInBlock == 0 ? 0 : blockLength / miniblocksInBlock;
    if (miniblockLength == 0
        || miniblockLength % 8 != 0
        || miniblockLength * miniblocksInBlock != blockLength) {
      throw new ParquetDecodingException("Delta blocks do not divide into groups of eight values");
    }
    valuesLeft = cursor.readCount();
    previous = cursor.readZigZag();
    usedOfMiniblock = miniblockLength;
  }

  /** Returns a decoder for the 32-bit integers at the cursor, and moves the cursor past them. */
  static DeltaIntegerDecoder splitFrom(ByteCursor cursor, long[] scratch) {
    DeltaIntegerDecoder decoder = new DeltaIntegerDecoder(cursor.copy(), Integer.SIZE, scratch);
    DeltaIntegerDecoder skipper = new DeltaIntegerDecoder(cursor, Integer.SIZE, scratch);
    for (int deltas = skipper.valuesLeft - 1; deltas > 0; deltas -= skipper.miniblockLength) {
      skipper.startMiniblock();
    }
    return decoder;
  }

  @Override
  void next(long[] out, int from, int to) {
    if (to - from > valuesLeft) {
      throw new ParquetDecodingException("A page has fewer deltas than values");
    }
    valuesLeft -= to - from;
    int done = from;
    if (atFirstValue) {
      atFirstValue = false;
      out[done++] = previous << unusedBits >> unusedBits;
    }
    while (done < to) {
      if (usedOfMiniblock == miniblockLength) {
        startMiniblock();
      }
      int count = Math.min(to - done, miniblockLength - usedOfMiniblock);
      BitPacking.unpack(
          bytes(), packedOffset, width, usedOfMiniblock - done, out, done, done + count);
      accumulate(out, done, done + count);
      usedOfMiniblock += count;
      done += count;
    }
  }

  private void accumulate(long[] out, int from, int to) {
    long value = previous;
    for (int i = from; i < to; i++) {
      value += smallestDelta + out[i];
      out[i] = value << unusedBits >> unusedBits;
    }
    previous = value;
  }

  private void startMiniblock() {
    if (miniblocksLeft == 0) {
      smallestDelta = cursor.readZigZag();
      nextWidthOffset = cursor.take(miniblocksInBlock);
      miniblocksLeft = miniblocksInBlock;
    }
    miniblocksLeft--;
    width = bytes()[nextWidthOffset++] & 0xFF;
    if (width > Long.SIZE) {
      throw new ParquetDecodingException("Deltas cannot have " + width + " bits");
    }
    packedOffset = cursor.take((long) (miniblockLength / 8) * width);
    usedOfMiniblock = 0;
  }

  @Override
  public byte[] bytes() {
    return cursor.bytes();
  }
}
