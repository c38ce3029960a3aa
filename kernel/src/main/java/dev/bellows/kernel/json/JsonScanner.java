package dev.bellows.kernel.json;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;
import dev.bellows.kernel.text.Utf8;
import java.nio.charset.StandardCharsets;

/**
 * Walks strict JSON in place. Each method takes a position and gives the one after what it passed,
 * or {@link #ODD} at anything that a lenient parser might read in its own way. For one thread.
 */
final class JsonScanner {
  static final int ODD = -1;

  // All far below the limits of Spark's parser.
  private static final int MAX_DEPTH = 64;
  private static final int MAX_NUMBER_BYTES = 64;
  private static final int MAX_NAME_BYTES = 1 << 12;
  private static final int MAX_DOCUMENT_BYTES = 1 << 22;

  private static final long ONES = 0x0101010101010101L;
  private static final String ESCAPES = "\"\\/bfnrt";
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";

  /** Is given each member's name with no quotes, or in an array its index, and passes its value. */
  interface Visitor {
    int visit(long nameOrIndex, int value);
  }

  byte[] text = {};
  private int end;
  private int depth;
  private int escapes;
  private boolean ranOut;
  private final Visitor skipper = (name, value) -> value(value);

  /** Returns where the first value starts. */
  int start(byte[] bytes, int from, int to) {
    text = bytes;
    end = to;
    depth = 0;
    ranOut = false;
    return to - from > MAX_DOCUMENT_BYTES ? to : space(from);
  }

  /** The byte here, or 0 at the end. */
  byte at(int position) {
    if (position < end) {
      return text[position];
    }
    ranOut = true;
    return 0;
  }

  /** Whether it has needed more text than there is. */
  boolean ranOut() {
    return ranOut;
  }

  int space(int from) {
    int position = from;
    for (byte next = at(position);
        next <= ' ' && (next == ' ' || next == '\n' || next == '\t' || next == '\r'); ) {
      next = at(++position);
    }
    return position;
  }

  int value(int from) {
    return switch (at(from)) {
      case '"' -> string(from);
      case '{', '[' -> members(from, skipper);
      case 't' -> word(from, "true");
      case 'f' -> word(from, "false");
      case 'n' -> word(from, "null");
      default -> number(from);
    };
  }

  /** Passes the object or array that starts here. */
  int members(int from, Visitor visitor) {
    boolean named = text[from] == '{';
    char last = named ? '}' : ']';
    int position = space(from + 1);
    if (at(position) == last) {
      return position + 1;
    } else if (++depth > MAX_DEPTH) {
      return ODD;
    }
    for (int index = 0; ; index++) {
      position = named ? member(position, visitor) : visitor.visit(index, position);
      if (position == ODD) {
        return ODD;
      }
      position = space(position);
      if (at(position) != ',') {
        depth--;
        return at(position) == last ? position + 1 : ODD;
      }
      position = space(position + 1);
    }
  }

  private int member(int from, Visitor visitor) {
    int escapesBefore = escapes;
    int after = at(from) == '"' ? string(from) : ODD;
    if (after == ODD || escapes != escapesBefore || after - from > MAX_NAME_BYTES) {
      return ODD;
    }
    int colon = space(after);
    return at(colon) == ':'
        ? visitor.visit(Slices.of(from + 1, after - from - 2), space(colon + 1))
        : ODD;
  }

  private int string(int from) {
    for (int position = special(from + 1); position < end; position = special(position)) {
      if (text[position] == '"') {
        return position + 1;
      }
      int width = text[position] == '\\' ? escapeWidth(position) : 0;
      if (width == 0) {
        return ODD;
      }
      escapes++;
      position += width;
    }
    ranOut = true;
    return ODD;
  }

  /** The next quote, backslash or control character. */
  private int special(int from) {
    int position = from;
    for (; position + 8 <= end; position += 8) {
      long word = Memory.readLong(text, position);
      long hits =
          ((word ^ ('"' * ONES)) - ONES) | ((word ^ ('\\' * ONES)) - ONES) | (word - ' ' * ONES);
      hits &= ~word & (ONES << 7);
      if (hits != 0) {
        return position + (Long.numberOfTrailingZeros(hits) >>> 3);
      }
    }
    while (position < end
        && text[position] != '"'
        && text[position] != '\\'
        && (text[position] & 0xFF) >= ' ') {
      position++;
    }
    return position;
  }

  private int escapeWidth(int backslash) {
    if (at(backslash + 1) == 'u') {
      return codeUnit(backslash + 2) < 0 ? 0 : 6;
    }
    return ESCAPES.indexOf(at(backslash + 1)) < 0 ? 0 : 2;
  }

  /** Negative unless four hexadecimal digits are here. */
  private int codeUnit(int from) {
    int unit = 0;
    for (int i = 0; i < 4; i++) {
      unit = unit << 4 | (at(from + i) < 0 ? -1 : Character.digit(at(from + i), 16));
    }
    return unit;
  }

  private int word(int from, String word) {
    for (int i = 1; i < word.length(); i++) {
      if (at(from + i) != word.charAt(i)) {
        return ODD;
      }
    }
    return from + word.length();
  }

  private int number(int from) {
    int first = at(from) == '-' ? from + 1 : from;
    int position = at(first) == '0' ? first + 1 : digits(first);
    if (position != ODD && at(position) == '.') {
      position = digits(position + 1);
    }
    if (position != ODD && (at(position) | 0x20) == 'e') {
      position =
          digits(at(position + 1) == '-' || at(position + 1) == '+' ? position + 2 : position + 1);
    }
    return position - from > MAX_NUMBER_BYTES ? ODD : position;
  }

  private int digits(int from) {
    int position = from;
    while (at(position) >= '0' && at(position) <= '9') {
      position++;
    }
    return position == from ? ODD : position;
  }

  /** Appends the text of a string that has been passed, unless it is not plainly valid Unicode. */
  boolean appendString(int from, int to, ColumnBuilder result) {
    if (!Utf8.isValid(text, from, to)) {
      return false;
    }
    result.appendBlank(0);
    for (int position = from + 1; position < to - 1; ) {
      int backslash = Utf8.indexOf(text, position, to - 1, (byte) '\\');
      result.extend(text, position, backslash - position);
      if (backslash == to - 1) {
        break;
      }
      boolean coded = text[backslash + 1] == 'u';
      char unit =
          coded
              ? (char) codeUnit(backslash + 2)
              : ESCAPED.charAt(ESCAPES.indexOf(text[backslash + 1]));
      if (Character.isSurrogate(unit)) {
        result.removeLast();
        return false;
      }
      byte[] encoded = String.valueOf(unit).getBytes(StandardCharsets.UTF_8);
      result.extend(encoded, 0, encoded.length);
      position = backslash + (coded ? 6 : 2);
    }
    return true;
  }

  /** Whether a value that has been passed is a boolean, or an integer as Java would print it. */
  boolean printsAsItIs(int from, int to) {
    int first = text[from] == '-' ? from + 1 : from;
    return text[from] == 't'
        || text[from] == 'f'
        || (digits(first) == to && (first == from || text[first] != '0'));
  }
}
