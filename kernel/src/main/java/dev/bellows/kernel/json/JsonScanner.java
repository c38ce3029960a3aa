package dev.bellows.kernel.json;

import dev.bellows.kernel.function.Memory;

/**
 * Passes the tokens of strict JSON. Each method takes a place, and gives the place after its token.
 * One that fails gives the complement of the place of the byte that is wrong.
 */
final class JsonScanner {
  static final String ESCAPES = "\"\\/bfnrt";

  /** Far below the limit of Spark's parser. */
  private static final int MAX_NUMBER_BYTES = 64;

  private static final long ONES = 0x0101010101010101L;

  private JsonScanner() {}

  /** 0 at the end. */
  static byte byteAt(byte[] text, int at, int end) {
    return at < end ? text[at] : 0;
  }

  static int spaces(byte[] text, int from, int end) {
    int at = from;
    while (at < end && text[at] <= ' ' && isSpace(text[at])) {
      at++;
    }
    return at;
  }

  private static boolean isSpace(byte next) {
    return next == ' ' || next == '\n' || next == '\t' || next == '\r';
  }

  static int take(byte[] text, int at, int end, char wanted) {
    return byteAt(text, at, end) == wanted ? at + 1 : ~at;
  }

  static int scalar(byte[] text, int from, int end, byte first) {
    if (first == '"') {
      int at = plainText(text, from + 1, end);
      return byteAt(text, at, end) == '"' ? at + 1 : escapedText(text, at, end);
    }
    return first <= '9'
        ? number(text, from, end)
        : word(text, from, end, first == 't' ? "true" : first == 'f' ? "false" : "null");
  }

  /** Stops at the next quote, backslash or control character. */
  static int plainText(byte[] text, int from, int end) {
    int at = from;
    for (; at < end && at <= text.length - Long.BYTES; at += Long.BYTES) {
      long word = Memory.readLong(text, at);
      long hits =
          ((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES) | (word - ' ' * ONES);
      hits &= ~word & (ONES << 7);
      if (hits != 0) {
        return Math.min(end, at + (Long.numberOfTrailingZeros(hits) >>> 3));
      }
    }
    return plainBytes(text, Math.min(at, end), end);
  }

  private static int plainBytes(byte[] text, int from, int end) {
    int at = from;
    while (at < end && text[at] != '"' && text[at] != '\\' && (text[at] & 0xFF) >= ' ') {
      at++;
    }
    return at;
  }

  private static int escapedText(byte[] text, int from, int end) {
    int at = from;
    while (byteAt(text, at, end) == '\\') {
      boolean coded = byteAt(text, ++at, end) == 'u';
      at += coded ? 1 : 0;
      for (int left = coded ? 4 : 1; left > 0; left--, at++) {
        byte next = byteAt(text, at, end);
        if (coded ? next < 0 || Character.digit(next, 16) < 0 : ESCAPES.indexOf(next) < 0) {
          return ~at;
        }
      }
      at = plainText(text, at, end);
    }
    return take(text, at, end, '"');
  }

  private static int word(byte[] text, int from, int end, String word) {
    int at = from;
    for (int i = 0; i < word.length() && at >= 0; i++) {
      at = take(text, at, end, word.charAt(i));
    }
    return at;
  }

  private static int number(byte[] text, int from, int end) {
    int at = byteAt(text, from, end) == '-' ? from + 1 : from;
    at = byteAt(text, at, end) == '0' ? at + 1 : digits(text, at, end);
    if (at >= 0 && byteAt(text, at, end) == '.') {
      at = digits(text, at + 1, end);
    }
    if (at >= 0 && (byteAt(text, at, end) | 0x20) == 'e') {
      byte sign = byteAt(text, at + 1, end);
      at = digits(text, sign == '-' || sign == '+' ? at + 2 : at + 1, end);
    }
    return at >= 0 && at - from > MAX_NUMBER_BYTES ? ~at : at;
  }

  private static int digits(byte[] text, int from, int end) {
    int at = from;
    while (at < end && (char) (text[at] - '0') <= 9) {
      at++;
    }
    return at > from ? at : ~at;
  }
}
