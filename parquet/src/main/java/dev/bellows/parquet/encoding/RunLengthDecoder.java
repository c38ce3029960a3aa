package dev.bellows.parquet.encoding;

import dev.bellows.parquet.input.Buffers;
import java.util.Arrays;
import java.util.stream.LongStream;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Parquet's mix of repeated and bit-packed runs, which holds levels, booleans and dictionary ids.
 * Each number comes out as its entry in a table, whose bounds catch a corrupt one.
 */
public final class RunLengthDecoder implements ValueDecoder {
  private static final long[] BITS = {0, 1};
  private static final int NOT_PACKED = -1;
  private static final int GROUP = 8;
  private static final int BITS_AT_ONCE = 56;

  private final ByteCursor cursor;
  private final int width;
  private final long[] table;
  private int runStart;
  private int runEnd;
  private int packedOffset = NOT_PACKED;
  private int repeated;

  private RunLengthDecoder(ByteCursor cursor, int width, long[] table) {
    this.cursor = cursor;
    this.width = width;
    this.table = table;
    // Numbers of no bits are all zero, whatever runs follow.
    this.runEnd = width == 0 ? Integer.MAX_VALUE : 0;
  }

  public static RunLengthDecoder ofBits(ByteCursor runs) {
    return new RunLengthDecoder(runs, 1, BITS);
  }

  /** Levels whose maximum is 0 are not stored. */
  public static RunLengthDecoder ofLevels(@Nullable ByteCursor runs, int maximum) {
    int width = Integer.SIZE - Integer.numberOfLeadingZeros(maximum);
    return new RunLengthDecoder(
        runs == null ? new ByteCursor(Buffers.allocate(0), 0, 0) : runs,
        width,
        LongStream.rangeClosed(0, maximum).toArray());
  }

  /** Ids are stored as [width:8][runs]. */
  public static RunLengthDecoder ofIds(ByteCursor ids, long[] table) {
    int width = ids.readByte();
    if (width > Integer.SIZE) {
      throw new ParquetDecodingException("Dictionary ids cannot have " + width + " bits");
    }
    return new RunLengthDecoder(ids, width, table);
  }

  /** Whether the first run alone shows that the first {@code count} numbers are {@code number}. */
  public boolean startsWithRepeats(int number, int count) {
    seek(0);
    return packedOffset == NOT_PACKED && repeated == number && runEnd >= count;
  }

  @Override
  public void read(int shift, long[] out, int from, int to) {
    for (int done = from; done < to; ) {
      seek(done + shift);
      int end = Math.min(to + shift, runEnd) - shift;
      if (packedOffset == NOT_PACKED) {
        fill(table[repeated], out, done, end, to);
      } else {
        unpack(shift - runStart, out, done, end);
      }
      done = end;
    }
  }

  /** Gives numbers of one bit as a bitmap, which needs two words to spare. */
  public void readBitmap(int first, int count, long[] bitmap) {
    Arrays.fill(bitmap, 0, (count >>> 6) + 2, 0);
    for (int done = 0; done < count; ) {
      int index = first + done;
      seek(index);
      int length = Math.min(Math.min(count - done, BITS_AT_ONCE), runEnd - index);
      long bits =
          packedOffset == NOT_PACKED
              ? -table[repeated]
              : BitPacking.bitsFrom(bytes(), packedOffset, index - runStart);
      bits &= (1L << length) - 1;
      bitmap[done >>> 6] |= bits << done;
      bitmap[(done >>> 6) + 1] |= bits >>> 1 >>> ~done;
      done += length;
    }
  }

  /** Most runs are short, so two groups are written blindly if they stay below {@code limit}. */
  private static void fill(long value, long[] out, int from, int to, int limit) {
    int done = from;
    if (limit - from >= 2 * GROUP) {
      for (int i = 0; i < 2 * GROUP; i++) {
        out[from + i] = value;
      }
      done += 2 * GROUP;
    }
    for (int i = done; i < to; i++) {
      out[i] = value;
    }
  }

  private void unpack(int shift, long[] out, int from, int to) {
    if (width > BitPacking.WIDEST_IN_GROUPS) {
      unpackSingly(shift, out, from, to);
      return;
    }
    int groupsFrom = Math.min(to, from + (-(from + shift) & (GROUP - 1)));
    int groupsTo = groupsFrom + ((to - groupsFrom) & -GROUP);
    int offset = packedOffset + ((groupsFrom + shift) >>> 3) * width;
    BitPacking.lookUpGroups(bytes(), offset, width, table, out, groupsFrom, groupsTo);
    if (groupsTo - groupsFrom < to - from) {
      unpackSingly(shift, out, from, groupsFrom);
      unpackSingly(shift, out, groupsTo, to);
    }
  }

  private void unpackSingly(int shift, long[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = packed(i + shift);
    }
  }

  private long packed(int indexInRun) {
    return table[(int) BitPacking.get(bytes(), packedOffset, width, indexInRun)];
  }

  @Override
  public void gather(int[] indexes, int shift, long[] out, int from, int to) {
    for (int done = from; done < to; ) {
      seek(indexes[done] + shift);
      done = gatherFromRun(indexes, shift - runStart, out, done, to);
    }
  }

  private int gatherFromRun(int[] indexes, int shift, long[] out, int from, int to) {
    int length = runEnd - runStart;
    int i = from;
    if (packedOffset == NOT_PACKED) {
      for (; i < to && indexes[i] + shift < length; i++) {
        out[i] = table[repeated];
      }
    } else {
      for (; i < to && indexes[i] + shift < length; i++) {
        out[i] = packed(indexes[i] + shift);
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
    repeated = (int) cursor.readUnsigned((width + 7) >>> 3);
    return length;
  }

  /** Some writers leave out the unused end of a page's last group. */
  private long startPacked(long groups) {
    long size = Math.min(groups * width, cursor.remaining());
    packedOffset = cursor.take(size);
    return size == groups * width ? groups * GROUP : size * Byte.SIZE / width;
  }

  @Override
  public byte[] bytes() {
    return cursor.bytes();
  }
}
