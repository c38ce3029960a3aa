package dev.bellows.parquet.encoding;

import java.util.Arrays;
import org.apache.parquet.io.ParquetDecodingException;

/** Parquet's mix of repeated and bit-packed runs, which holds levels, ids and booleans. */
public final class RunLengthDecoder implements ValueDecoder {
  private static final int NOT_PACKED = -1;

  private final ByteCursor cursor;
  private final int width;
  private int runStart;
  private int runEnd;
  private int packedOffset = NOT_PACKED;
  private long repeatedValue;

  public RunLengthDecoder(ByteCursor cursor, int width) {
    if (width > Integer.SIZE) {
      throw new ParquetDecodingException("Runs cannot hold values of " + width + " bits");
    }
    this.cursor = cursor;
    this.width = width;
    // Values of no bits are all zero, whatever runs follow.
    this.runEnd = width == 0 ? Integer.MAX_VALUE : 0;
  }

  /** Whether the first run alone shows that the first {@code count} values are {@code value}. */
  public boolean startsWithRepeats(long value, int count) {
    seek(0);
    return packedOffset == NOT_PACKED && repeatedValue == value && runEnd >= count;
  }

  @Override
  public void read(int shift, long[] out, int from, int to) {
    for (int done = from; done < to; ) {
      seek(done + shift);
      int end = Math.min(to + shift, runEnd) - shift;
      if (packedOffset == NOT_PACKED) {
        Arrays.fill(out, done, end, repeatedValue);
      } else {
        BitPacking.unpack(bytes(), packedOffset, width, shift - runStart, out, done, end);
      }
      done = end;
    }
  }

  @Override
  public void gather(int[] indexes, int shift, long[] out, int from, int to) {
    for (int done = from; done < to; ) {
      seek(indexes[done] + shift);
      done = gatherFromRun(indexes, shift - runStart, out, done, to);
    }
  }

  private int gatherFromRun(int[] indexes, int shift, long[] out, int from, int to) {
    byte[] bytes = bytes();
    int length = runEnd - runStart;
    int i = from;
    if (packedOffset == NOT_PACKED) {
      for (; i < to && indexes[i] + shift < length; i++) {
        out[i] = repeatedValue;
      }
    } else {
      for (; i < to && indexes[i] + shift < length; i++) {
        out[i] = BitPacking.get(bytes, packedOffset, width, indexes[i] + shift);
      }
    }
    return i;
  }

  private void seek(int index) {
    while (index >= runEnd) {
      long header = cursor.readVariableLong() & 0xFFFF_FFFFL;
      long length = (header & 1) == 0 ? startRepeated(header >>> 1) : startPacked(header >>> 1);
      runStart = runEnd;
      runEnd = (int) Math.min(runStart + length, Integer.MAX_VALUE);
    }
  }

  private long startRepeated(long length) {
    packedOffset = NOT_PACKED;
    repeatedValue = cursor.readUnsigned((width + 7) / Byte.SIZE);
    if (repeatedValue >>> width != 0) {
      throw new ParquetDecodingException("A repeated value has over " + width + " bits");
    }
    return length;
  }

  /** Some writers leave out the unused end of a page's last group. */
  private long startPacked(long groups) {
    long size = Math.min(groups * width, cursor.remaining());
    packedOffset = cursor.take(size);
    return size == groups * width ? groups * 8 : size * Byte.SIZE / width;
  }

  @Override
  public byte[] bytes() {
    return cursor.bytes();
  }
}
