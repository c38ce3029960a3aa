package dev.bellows.kernel.column;

import java.lang.reflect.Field;
import sun.misc.Unsafe;

/**
 * Array access with no bounds check, for inner loops whose indexes are in range by construction.
 */
public final class Unchecked {
  public static final Unsafe UNSAFE = findUnsafe();

  private Unchecked() {}

  public static int get(int[] array, long index) {
    return UNSAFE.getInt(array, Unsafe.ARRAY_INT_BASE_OFFSET + index * Integer.BYTES);
  }

  public static long get(long[] array, long index) {
    return UNSAFE.getLong(array, Unsafe.ARRAY_LONG_BASE_OFFSET + index * Long.BYTES);
  }

  /** At {@code base + index}. A constant base costs no instruction. */
  public static long get(long[] array, int base, long index) {
    return UNSAFE.getLong(
        array, index * Long.BYTES + (Unsafe.ARRAY_LONG_BASE_OFFSET + (long) base * Long.BYTES));
  }

  public static void set(long[] array, long index, long value) {
    UNSAFE.putLong(array, Unsafe.ARRAY_LONG_BASE_OFFSET + index * Long.BYTES, value);
  }

  /** Unsigned. */
  public static int get(byte[] array, int base, long index) {
    return UNSAFE.getByte(array, index + ((long) Unsafe.ARRAY_BYTE_BASE_OFFSET + base)) & 0xFF;
  }

  public static void set(int[] array, long index, int value) {
    UNSAFE.putInt(array, Unsafe.ARRAY_INT_BASE_OFFSET + index * Integer.BYTES, value);
  }

  public static void add(long[] array, int base, long index, long value) {
    long place = index * Long.BYTES + (Unsafe.ARRAY_LONG_BASE_OFFSET + (long) base * Long.BYTES);
    UNSAFE.putLong(array, place, UNSAFE.getLong(array, place) + value);
  }

  private static Unsafe findUnsafe() {
    try {
      Field field = Unsafe.class.getDeclaredField("theUnsafe");
      field.setAccessible(true);
      return (Unsafe) field.get(null);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("The JVM lacks the Unsafe that Spark needs too", e);
    }
  }
}
