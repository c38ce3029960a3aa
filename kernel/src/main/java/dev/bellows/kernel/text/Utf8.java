package dev.bellows.kernel.text;

import dev.bellows.kernel.function.Memory;

/** Tests on ranges of bytes. */
public final class Utf8 {
  private static final long HIGH_BITS = 0x8080808080808080L;
  private static final long ONES = 0x0101010101010101L;

  private Utf8() {}

  public static boolean isAscii(byte[] text, int start, int end) {
    return firstNotAscii(text, start, end) == end;
  }

  /** Whether decoding and encoding it would give the same bytes. */
  public static boolean isValid(byte[] text, int start, int end) {
    for (int at = firstNotAscii(text, start, end); at < end; ) {
      int width = text[at] >= 0 ? 1 : validWidth(text, at, end);
      if (width == 0) {
        return false;
      }
      at += width;
    }
    return true;
  }

  /** The bytes of the character of several that starts here; 0 if there is no valid one. */
  public static int validWidth(byte[] text, int at, int end) {
    int lead = text[at] & 0xFF;
    int width = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    if (width == 0 || width > end - at) {
      return 0;
    }
    for (int i = 1; i < width; i++) {
      if (!isContinuation(text[at + i])) {
        return 0;
      }
    }
    int second = text[at + 1] & 0xFF;
    boolean overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
    boolean noCharacter = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
    return overlong || noCharacter ? 0 : width;
  }

  public static boolean isContinuation(byte value) {
    return (value & 0xC0) == 0x80;
  }

  /** Gives {@code end} if the byte is not there. */
  public static int indexOf(byte[] text, int start, int end, byte wanted) {
    int at = start;
    for (; at + 8 <= end; at += 8) {
      long hits = matches(Memory.readLong(text, at), wanted);
      if (hits != 0) {
        return at + (Long.numberOfTrailingZeros(hits) >>> 3);
      }
    }
    while (at < end && text[at] != wanted) {
      at++;
    }
    return at;
  }

  /** The lowest set bit lies in the word's first such byte. */
  static long matches(long word, byte wanted) {
    long misses = word ^ ((wanted & 0xFF) * ONES);
    return (misses - ONES) & ~misses & HIGH_BITS;
  }

  static int firstNotAscii(byte[] text, int start, int end) {
    int at = start;
    while (at + 8 <= end && (Memory.readLong(text, at) & HIGH_BITS) == 0) {
      at += 8;
    }
    while (at < end && text[at] >= 0) {
      at++;
    }
    return at;
  }
}
