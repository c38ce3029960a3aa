package dev.bellows.engine.hash;

import dev.bellows.kernel.function.Memory;

/** Short byte strings as words. */
public final class Words {
  private Words() {}

  /** From 0 to 8 bytes, little-endian, padded with zeros. */
  public static long prefix(byte[] bytes, int start, int length) {
    if (length > 0 && start <= bytes.length - 8) {
      return Memory.readLong(bytes, start) & (-1L >>> (64 - 8 * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[start + i] & 0xFFL) << (8 * i);
    }
    return word;
  }
}
