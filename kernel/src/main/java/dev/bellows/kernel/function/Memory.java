package dev.bellows.kernel.function;

import dev.bellows.kernel.column.Unchecked;
import java.nio.ByteOrder;
import sun.misc.Unsafe;

/**
 * Unaligned little-endian access to byte arrays, with their bounds checked. Other devices supply
 * their own versions. A VarHandle does the same, but many times slower until it is fully compiled.
 */
public final class Memory {
  private static final Unsafe UNSAFE = Unchecked.UNSAFE;
  private static final long FIRST = Unsafe.ARRAY_BYTE_BASE_OFFSET;
  private static final boolean SWAPS = ByteOrder.nativeOrder().equals(ByteOrder.BIG_ENDIAN);

  private Memory() {}

  public static long readLong(byte[] bytes, int offset) {
    long value = UNSAFE.getLong(bytes, place(bytes, offset, Long.BYTES));
    return SWAPS ? Long.reverseBytes(value) : value;
  }

  public static int readInt(byte[] bytes, int offset) {
    int value = UNSAFE.getInt(bytes, place(bytes, offset, Integer.BYTES));
    return SWAPS ? Integer.reverseBytes(value) : value;
  }

  public static void writeLong(byte[] bytes, int offset, long value) {
    UNSAFE.putLong(
        bytes, place(bytes, offset, Long.BYTES), SWAPS ? Long.reverseBytes(value) : value);
  }

  public static void writeInt(byte[] bytes, int offset, int value) {
    UNSAFE.putInt(
        bytes, place(bytes, offset, Integer.BYTES), SWAPS ? Integer.reverseBytes(value) : value);
  }

  private static long place(byte[] bytes, int offset, int size) {
    if (offset < 0 || offset > bytes.length - size) {
      throw new IndexOutOfBoundsException(offset);
    }
    return FIRST + offset;
  }
}
