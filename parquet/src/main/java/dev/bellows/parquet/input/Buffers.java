package dev.bellows.parquet.input;

/** Byte arrays that are reused, and padded so that an 8-byte load may start at any byte in use. */
public final class Buffers {
  private static final int PADDING = 16;

  private Buffers() {}

  public static byte[] allocate(int size) {
    return new byte[Math.addExact(size, PADDING)];
  }

  /** The same array if it is large enough; otherwise an empty one with some room to spare. */
  public static byte[] atLeast(byte[] buffer, int size) {
    return size <= buffer.length - PADDING ? buffer : allocate(Math.addExact(size, size / 16));
  }
}
