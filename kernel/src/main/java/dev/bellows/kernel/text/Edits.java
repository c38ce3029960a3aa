package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Search;
import dev.bellows.kernel.function.Strings;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.zip.CRC32;

/**
 * SQL's functions from text to text. Constants are valid UTF-8, and those searched for not empty.
 */
public final class Edits {
  private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);

  private Edits() {}

  /** The characters to drop are ASCII. */
  public static TextFunction trim(byte[] dropped, boolean left, boolean right) {
    boolean[] drops = new boolean[256];
    for (byte character : dropped) {
      drops[character] = true;
    }
    return (text, start, end, result) -> {
      int from = start;
      int to = end;
      while (left && from < to && drops[text[from] & 0xFF]) {
        from++;
      }
      while (right && from < to && drops[text[to - 1] & 0xFF]) {
        to--;
      }
      return Utf8.isValid(text, from, to) && copy(text, from, to, result);
    };
  }

  public static TextFunction replace(byte[] part, byte[] replacement) {
    return (text, start, end, result) -> {
      result.appendBlank(0);
      int from = start;
      for (int at = find(text, from, end, part); at >= 0; at = find(text, from, end, part)) {
        result.extend(text, from, at - from);
        result.extend(replacement, 0, replacement.length);
        from = at + part.length;
      }
      result.extend(text, from, end - from);
      return true;
    };
  }

  /** The first character's position, from 1; 0 if the part is not there. */
  public static TextFunction position(byte[] part) {
    return (text, start, end, result) -> {
      int at = find(text, start, end, part);
      if (at >= 0 && !Utf8.isValid(text, start, at)) {
        return false;
      }
      result.appendWord(
          at < 0 ? 0 : 1L + Strings.characterCount(text, Slices.of(start, at - start)));
      return true;
    };
  }

  /** What lies before so many delimiters, or after them counting from the end. They may overlap. */
  public static TextFunction upToDelimiter(byte[] delimiter, int count) {
    return (text, start, end, result) -> {
      int at = count > 0 ? start - 1 : end - delimiter.length + 1;
      for (long left = Math.abs((long) count); left > 0; left--) {
        at =
            count > 0
                ? find(text, at + 1, end, delimiter)
                : findLast(text, start, at - 1, delimiter);
        if (at < 0) {
          return copy(text, start, end, result);
        }
      }
      return count > 0
          ? copy(text, start, at, result)
          : copy(text, at + delimiter.length, end, result);
    };
  }

  /** To a length above zero, with an ASCII character. */
  public static TextFunction pad(int length, byte filler, boolean onLeft) {
    return (text, start, end, result) -> {
      if (!Utf8.isAscii(text, start, end)) {
        return false;
      }
      int kept = Math.min(length, end - start);
      int target = result.appendBlank(length);
      Arrays.fill(result.bytes(), target, target + length, filler);
      System.arraycopy(text, start, result.bytes(), onLeft ? target + length - kept : target, kept);
      return true;
    };
  }

  /** Each ASCII character becomes the one at its first place in the other list, or goes. */
  public static TextFunction translate(byte[] from, byte[] into) {
    byte[] table = new byte[128];
    for (int i = from.length - 1; i >= 0; i--) {
      table[from[i]] = i < into.length ? into[i] : -1;
    }
    return (text, start, end, result) -> {
      if (!Utf8.isValid(text, start, end)) {
        return false;
      }
      result.appendBlank(0);
      int done = start;
      for (int at = start; at < end; at++) {
        if (text[at] > 0 && table[text[at]] != 0) {
          result.extend(text, done, at - done);
          result.extend(table, text[at], table[text[at]] < 0 ? 0 : 1);
          done = at + 1;
        }
      }
      result.extend(text, done, end - done);
      return true;
    };
  }

  public static TextFunction reverse() {
    return (text, start, end, result) -> {
      if (!Utf8.isValid(text, start, end)) {
        return false;
      }
      int target = result.appendBlank(end - start) + end - start;
      byte[] bytes = result.bytes();
      for (int at = start; at < end; ) {
        int width = text[at] >= 0 ? 1 : Utf8.validWidth(text, at, end);
        target -= width;
        for (int i = 0; i < width; i++) {
          bytes[target + i] = text[at++];
        }
      }
      return true;
    };
  }

  public static TextFunction checksum() {
    CRC32 checksum = new CRC32();
    return (text, start, end, result) -> {
      checksum.reset();
      checksum.update(text, start, end - start);
      result.appendWord(checksum.getValue());
      return true;
    };
  }

  public static Splitter splitAt(byte[] delimiter) {
    return (text, start, end, slices) -> {
      int from = start;
      for (int at = find(text, from, end, delimiter);
          at >= 0;
          at = find(text, from, end, delimiter)) {
        slices.appendWord(Slices.of(from, at - from));
        from = at + delimiter.length;
      }
      slices.appendWord(Slices.of(from, end - from));
      return Utf8.isValid(text, start, end);
    };
  }

  /** The digest, in lower-case hexadecimal. */
  public static TextFunction digest(String algorithm) {
    MessageDigest digest = digestOf(algorithm);
    return (text, start, end, result) -> {
      digest.update(text, start, end - start);
      int at = result.appendBlank(2 * digest.getDigestLength());
      for (byte part : digest.digest()) {
        result.bytes()[at++] = HEX[part >> 4 & 15];
        result.bytes()[at++] = HEX[part & 15];
      }
      return true;
    };
  }

  private static MessageDigest digestOf(String algorithm) {
    try {
      return MessageDigest.getInstance(algorithm);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Always true, for a function to return. */
  static boolean copy(byte[] text, int start, int end, ColumnBuilder result) {
    result.appendBytes(text, start, end - start);
    return true;
  }

  /** Where the part starts, or -1. */
  static int find(byte[] text, int start, int end, byte[] part) {
    int offset = Search.offsetOf(text, Slices.of(start, end - start), part, part.length);
    return offset < 0 ? -1 : start + offset;
  }

  private static int findLast(byte[] text, int start, int latest, byte[] part) {
    for (int at = latest; at >= start; at--) {
      if (text[at] == part[0] && Arrays.equals(text, at, at + part.length, part, 0, part.length)) {
        return at;
      }
    }
    return -1;
  }
}
