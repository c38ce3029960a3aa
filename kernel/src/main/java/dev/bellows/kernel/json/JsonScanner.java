package dev.bellows.kernel.json;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;

/** Passes the tokens of strict JSON. One that fails stops at the byte that is wrong. */
final class JsonScanner {
  static final String ESCAPES = "\"\\/bfnrt";

  /** Far below the limit of Spark's parser. */
  private static final int MAX_NUMBER_BYTES = 64;

  private static final long ONES = 0x0101010101010101L;

  int position;
  private byte[] text = {};
  private int end;

  void start(byte[] bytes, long slice) {
    text = bytes;
    position = Slices.start(slice);
    end = Slices.end(slice);
  }

  boolean isAtEnd() {
    return position == end;
  }

  /** Passes spaces, and gives the byte after them; 0 at the end. */
  byte next() {
    byte next = peek();
    return next > ' ' ? next : afterSpaces();
  }

  private byte afterSpaces() {
    while (peek() == ' ' || peek() == '\n' || peek() == '\t' || peek() == '\r') {
      position++;
    }
    return peek();
  }

  private byte peek() {
    return position < end ? text[position] : 0;
  }

  boolean take(char wanted) {
    boolean found = peek() == wanted;
    position += found ? 1 : 0;
    return found;
  }

  boolean scalar(byte first) {
    if (first == '"') {
      position++;
      plainText();
      return take('"') || escapedText();
    }
    return first <= '9' ? number() : word(first == 't' ? "true" : first == 'f' ? "false" : "null");
  }

  /** Moves to the next quote, backslash or control character, and returns its place. */
  int plainText() {
    int at = position;
    for (; at < end && at <= text.length - Long.BYTES; at += Long.BYTES) {
      long word = Memory.readLong(text, at);
      long hits =
          ((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES) | (word - ' ' * ONES);
      hits &= ~word & (ONES << 7);
      if (hits != 0) {
        position = Math.min(end, at + (Long.numberOfTrailingZeros(hits) >>> 3));
        return position;
      }
    }
    position = Math.min(at, end);
    while (peek() != '"' && peek() != '\\' && (peek() & 0xFF) >= ' ') {
      position++;
    }
    return position;
  }

  private boolean escapedText() {
    while (take('\\')) {
      boolean coded = take('u');
      for (int left = coded ? 4 : 1; left > 0; left--, position++) {
        if (coded ? peek() < 0 || Character.digit(peek(), 16) < 0 : ESCAPES.indexOf(peek()) < 0) {
          return false;
        }
      }
      plainText();
    }
    return take('"');
  }

  private boolean word(String word) {
    for (int i = 0; i < word.length(); i++) {
      if (!take(word.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  private boolean number() {
    int start = position;
    take('-');
    boolean valid = (take('0') || digits()) && (!take('.') || digits());
    if (valid && (peek() | 0x20) == 'e') {
      position++;
      position += peek() == '-' || peek() == '+' ? 1 : 0;
      valid = digits();
    }
    return valid && position - start <= MAX_NUMBER_BYTES;
  }

  private boolean digits() {
    int start = position;
    int at = start;
    while (at < end && text[at] >= '0' && text[at] <= '9') {
      at++;
    }
    position = at;
    return at > start;
  }
}
