package dev.bellows.parquet.encoding;

import dev.bellows.kernel.function.Memory;
import org.apache.parquet.io.ParquetDecodingException;

/** A position in a range of a padded array, which refuses to leave the range. */
public final class ByteCursor {
  private final byte[] bytes;
  private final int end;
  private int position;

  public ByteCursor(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.position = offset;
    this.end = offset + length;
  }

  public byte[] bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public int remaining() {
    return end - position;
  }

  /** Fails unless {@code count} more bytes are there. */
  public void require(long count) {
    if (count < 0 || count > remaining()) {
      throw new ParquetDecodingException("A page ends before its values do");
    }
  }

  /** Consumes {@code count} bytes and returns the offset of the first. */
  public int take(long count) {
    require(count);
    int offset = position;
    position += (int) count;
    return offset;
  }

  /** Consumes {@code count} bytes and returns a cursor over them. */
  public ByteCursor split(int count) {
    return new ByteCursor(bytes, take(count), count);
  }

  public ByteCursor copy() {
    return new ByteCursor(bytes, position, remaining());
  }

  public int readByte() {
    return bytes[take(1)] & 0xFF;
  }

  public int readInt() {
    return Memory.readInt(bytes, take(Integer.BYTES));
  }

  /** Reads an unsigned little-endian number of up to seven bytes. */
  long readUnsigned(int size) {
    return Memory.readLong(bytes, take(size)) & ((1L << (size * Byte.SIZE)) - 1);
  }

  long readVariableLong() {
    int first = readByte();
    return first < 0x80 ? first : readRestOfVariableLong(first & 0x7F);
  }

  private long readRestOfVariableLong(long lowBits) {
    long value = lowBits;
    for (int shift = 7; shift < Long.SIZE; shift += 7) {
      int next = readByte();
      value |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return value;
      }
    }
    throw new ParquetDecodingException("A variable-length number has over 64 bits");
  }

  public int readCount() {
    long count = readVariableLong();
    if (count < 0 || count > Integer.MAX_VALUE) {
      throw new ParquetDecodingException("A count is out of range: " + count);
    }
    return (int) count;
  }

  long readZigZag() {
    long folded = readVariableLong();
    return (folded >>> 1) ^ -(folded & 1);
  }
}
