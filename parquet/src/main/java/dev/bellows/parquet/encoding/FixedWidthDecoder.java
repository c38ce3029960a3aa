package dev.bellows.parquet.encoding;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** PLAIN values of one size, which are addressed directly. */
abstract class FixedWidthDecoder implements ValueDecoder {
  final byte[] bytes;
  final int offset;
  private final ByteCursor cursor;
  private final long bitsEach;

  FixedWidthDecoder(ByteCursor cursor, long bitsEach) {
    this.cursor = cursor;
    this.bitsEach = bitsEach;
    this.bytes = cursor.bytes();
    this.offset = cursor.position();
  }

  final void requireValue(int index) {
    cursor.require(((index + 1L) * bitsEach + 7) / Byte.SIZE);
  }

  @Override
  public final byte[] bytes() {
    return bytes;
  }

  static final class Booleans extends FixedWidthDecoder {
    Booleans(ByteCursor cursor) {
      super(cursor, 1);
    }

    @Override
    public void read(int shift, long[] out, int from, int to) {
      requireValue(to - 1 + shift);
      BitPacking.unpack(bytes, offset, 1, shift, out, from, to);
    }

    @Override
    public void gather(int[] indexes, int shift, long[] out, int from, int to) {
      requireValue(indexes[to - 1] + shift);
      for (int i = from; i < to; i++) {
        out[i] = BitPacking.get(bytes, offset, 1, indexes[i] + shift);
      }
    }
  }

  static final class Ints extends FixedWidthDecoder {
    Ints(ByteCursor cursor) {
      super(cursor, Integer.SIZE);
    }

    @Override
    public void read(int shift, long[] out, int from, int to) {
      requireValue(to - 1 + shift);
      int base = offset + shift * Integer.BYTES;
      for (int i = from; i < to; i++) {
        out[i] = Memory.readInt(bytes, base + i * Integer.BYTES);
      }
    }

    @Override
    public void gather(int[] indexes, int shift, long[] out, int from, int to) {
      requireValue(indexes[to - 1] + shift);
      int base = offset + shift * Integer.BYTES;
      for (int i = from; i < to; i++) {
        out[i] = Memory.readInt(bytes, base + indexes[i] * Integer.BYTES);
      }
    }
  }

  static final class Longs extends FixedWidthDecoder {
    Longs(ByteCursor cursor) {
      super(cursor, Long.SIZE);
    }

    @Override
    public void read(int shift, long[] out, int from, int to) {
      requireValue(to - 1 + shift);
      ByteBuffer.wrap(bytes, offset + (from + shift) * Long.BYTES, (to - from) * Long.BYTES)
          .order(ByteOrder.LITTLE_ENDIAN)
          .asLongBuffer()
          .get(out, from, to - from);
    }

    @Override
    public void gather(int[] indexes, int shift, long[] out, int from, int to) {
      requireValue(indexes[to - 1] + shift);
      int base = offset + shift * Long.BYTES;
      for (int i = from; i < to; i++) {
        out[i] = Memory.readLong(bytes, base + indexes[i] * Long.BYTES);
      }
    }
  }

  static final class Binaries extends FixedWidthDecoder {
    private final int size;

    Binaries(ByteCursor cursor, int size) {
      super(cursor, (long) size * Byte.SIZE);
      this.size = size;
    }

    @Override
    public void read(int shift, long[] out, int from, int to) {
      requireValue(to - 1 + shift);
      for (int i = from; i < to; i++) {
        out[i] = Slices.of(offset + (i + shift) * size, size);
      }
    }

    @Override
    public void gather(int[] indexes, int shift, long[] out, int from, int to) {
      requireValue(indexes[to - 1] + shift);
      for (int i = from; i < to; i++) {
        out[i] = Slices.of(offset + (indexes[i] + shift) * size, size);
      }
    }
  }
}
