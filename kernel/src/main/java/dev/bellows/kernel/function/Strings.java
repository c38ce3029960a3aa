package dev.bellows.kernel.function;

import static dev.bellows.kernel.column.Slices.end;
import static dev.bellows.kernel.column.Slices.length;
import static dev.bellows.kernel.column.Slices.start;

import dev.bellows.kernel.column.Slices;

/** Byte strings, ordered as unsigned bytes, which for UTF-8 is code point order. */
public final class Strings {
  public static final int BYTES_IN_A_SORT_WORD = 7;

  private Strings() {}

  public static boolean equal(byte[] left, long leftSlice, byte[] right, long rightSlice) {
    return length(leftSlice) == length(rightSlice)
        && same(left, start(leftSlice), right, start(rightSlice), length(leftSlice));
  }

  /** Negative, zero or positive. */
  public static int compare(byte[] left, long leftSlice, byte[] right, long rightSlice) {
    int common = Math.min(length(leftSlice), length(rightSlice));
    int at = mismatch(left, start(leftSlice), right, start(rightSlice), common);
    return at == common
        ? length(leftSlice) - length(rightSlice)
        : (left[start(leftSlice) + at] & 0xFF) - (right[start(rightSlice) + at] & 0xFF);
  }

  public static boolean startsWith(byte[] text, long slice, byte[] part, long partSlice) {
    int size = length(partSlice);
    return length(slice) >= size && same(text, start(slice), part, start(partSlice), size);
  }

  public static boolean endsWith(byte[] text, long slice, byte[] part, long partSlice) {
    int size = length(partSlice);
    return length(slice) >= size && same(text, end(slice) - size, part, start(partSlice), size);
  }

  /**
   * The set is a 4-byte count, then a word for each member in ascending order, which is its slice
   * relative to the set's start, then the members' bytes.
   */
  public static boolean inSet(byte[] text, long slice, byte[] set, long setSlice) {
    int low = 0;
    int high = Memory.readInt(set, start(setSlice));
    while (low < high) {
      int middle = (low + high) >>> 1;
      long member = Memory.readLong(set, start(setSlice) + 4 + 8 * middle);
      int order = compare(set, member + Slices.of(start(setSlice), 0), text, slice);
      if (order == 0) {
        return true;
      }
      if (order < 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return false;
  }

  public static int byteCount(byte[] text, long slice) {
    return length(slice);
  }

  public static int characterCount(byte[] text, long slice) {
    int first = start(slice);
    while (first + 8 <= end(slice) && isAscii(text, first)) {
      first += 8;
    }
    int count = first - start(slice);
    for (int at = first; at < end(slice); at += width(text[at])) {
      count++;
    }
    return count;
  }

  /** SQL's: positions count from 1, or from the end if negative, and 0 is like 1. */
  public static long substring(byte[] text, long slice, int position, int count) {
    long first = position >= 0 ? Math.max(position - 1, 0) : characterCount(text, slice) + position;
    int from = skip(text, start(slice), end(slice), first);
    int to = skip(text, from, end(slice), count + Math.min(first, 0));
    return Slices.of(from, to - from);
  }

  /**
   * One of the signed words by which a string sorts: [seven bytes, big-endian][how many are real,
   * or 8 if more follow].
   */
  public static long sortWord(byte[] text, long slice, int word) {
    int skipped = (int) Math.min(length(slice), Math.max(0L, word) * BYTES_IN_A_SORT_WORD);
    int left = length(slice) - skipped;
    long part = prefix(text, start(slice) + skipped, Math.min(left, BYTES_IN_A_SORT_WORD));
    return (Long.reverseBytes(part) | Math.min(left, 8)) ^ Long.MIN_VALUE;
  }

  /** From 0 to 8 bytes, little-endian, padded with zeros. */
  static long prefix(byte[] bytes, int start, int length) {
    if (length > 0 && start <= bytes.length - 8) {
      return Memory.readLong(bytes, start) & (-1L >>> (64 - 8 * length));
    }
    long word = 0;
    for (int i = 0; i < length; i++) {
      word |= (bytes[start + i] & 0xFFL) << (8 * i);
    }
    return word;
  }

  static boolean same(byte[] left, int leftStart, byte[] right, int rightStart, int size) {
    return mismatch(left, leftStart, right, rightStart, size) == size;
  }

  private static int mismatch(byte[] left, int leftStart, byte[] right, int rightStart, int size) {
    int at = 0;
    while (at + 8 <= size) {
      long difference =
          Memory.readLong(left, leftStart + at) ^ Memory.readLong(right, rightStart + at);
      if (difference != 0) {
        return at + (Long.numberOfTrailingZeros(difference) >>> 3);
      }
      at += 8;
    }
    long rest = prefix(left, leftStart + at, size - at) ^ prefix(right, rightStart + at, size - at);
    return rest == 0 ? size : at + (Long.numberOfTrailingZeros(rest) >>> 3);
  }

  private static int skip(byte[] text, int from, int end, long characters) {
    int at = from;
    long left = characters;
    for (; left >= 8 && at + 8 <= end && isAscii(text, at); left -= 8) {
      at += 8;
    }
    for (; left > 0 && at < end; left--) {
      at += width(text[at]);
    }
    return Math.min(at, end);
  }

  /** Of eight bytes. */
  private static boolean isAscii(byte[] text, int at) {
    return (Memory.readLong(text, at) & 0x8080808080808080L) == 0;
  }

  /** As in Spark, a byte that cannot start a character counts as one. */
  private static int width(byte first) {
    int lead = first & 0xFF;
    if (lead < 0xC2 || lead > 0xF4) {
      return 1;
    }
    return lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  }
}
