package dev.bellows.kernel.json;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.text.Numerals;
import dev.bellows.kernel.text.TextFunction;
import dev.bellows.kernel.text.Utf8;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * Writes a tape's values as Spark does. Each method appends nothing, and returns false, where
 * unsure.
 */
final class JsonPrinter {
  private static final String ESCAPED = "\"\\/\b\f\n\r\t";

  private final JsonTape tape;
  private final TextFunction toDouble = Numerals.toDouble();
  private final ColumnBuilder number = new ColumnBuilder(Type.FLOAT64);

  JsonPrinter(JsonTape tape) {
    this.tape = tape;
  }

  /** A string bare, and any other value with no spaces. */
  boolean append(int value, ColumnBuilder result) {
    if (tape.kindOf(value) == '"') {
      return appendString(value, result);
    }
    result.appendBlank(0);
    int done = tape.starts[value];
    boolean fine = Utf8.isValid(tape.text, done, tape.ends[value]);
    for (int part = value; fine && part < tape.nexts[value]; part++) {
      if (isReprinted(part)) {
        fine = extendCompactly(done, tape.starts[part], result) && extendByFraction(part, result);
        done = tape.ends[part];
      }
    }
    if (fine && extendCompactly(done, tape.ends[value], result)) {
      return true;
    }
    result.removeLast();
    return false;
  }

  boolean appendString(int value, ColumnBuilder result) {
    byte[] text = tape.text;
    int end = tape.ends[value] - 1;
    if (!Utf8.isValid(text, tape.starts[value], end)) {
      return false;
    }
    result.appendBlank(0);
    for (int at = tape.starts[value] + 1; ; ) {
      int backslash = Utf8.indexOf(text, at, end, (byte) '\\');
      result.extend(text, at, backslash - at);
      if (backslash == end) {
        return true;
      } else if (!extendByEscape(backslash, result)) {
        result.removeLast();
        return false;
      }
      at = backslash + (text[backslash + 1] == 'u' ? 6 : 2);
    }
  }

  private boolean extendByEscape(int backslash, ColumnBuilder result) {
    byte letter = tape.text[backslash + 1];
    char unit =
        letter == 'u'
            ? (char)
                HexFormat.fromHexDigits(
                    new String(tape.text, backslash + 2, 4, StandardCharsets.US_ASCII))
            : ESCAPED.charAt(JsonScanner.ESCAPES.indexOf(letter));
    extend(String.valueOf(unit), result);
    return !Character.isSurrogate(unit);
  }

  /** True of a number, unless it is an integer as Java prints one. */
  private boolean isReprinted(int value) {
    byte first = tape.kindOf(value);
    if (first == '"' || first > '9') {
      return false;
    }
    for (int at = tape.starts[value] + 1; at < tape.ends[value]; at++) {
      if (tape.text[at] < '0' || tape.text[at] > '9') {
        return true;
      }
    }
    return first == '-' && tape.text[tape.starts[value] + 1] == '0';
  }

  /** Spark writes escapes in its own way, and escapes a character of four bytes. */
  private boolean extendCompactly(int from, int to, ColumnBuilder result) {
    byte[] text = tape.text;
    boolean quoted = false;
    int done = from;
    for (int at = from; at < to; at++) {
      quoted ^= text[at] == '"';
      if (text[at] == '\\' || (text[at] & 0xF0) == 0xF0) {
        return false;
      } else if (!quoted && text[at] <= ' ') {
        result.extend(text, done, at - done);
        done = at + 1;
      }
    }
    result.extend(text, done, to - done);
    return true;
  }

  /** Spark prints the double that it read. */
  private boolean extendByFraction(int value, ColumnBuilder result) {
    int end = tape.ends[value];
    number.clear();
    boolean read =
        Utf8.indexOf(tape.text, tape.starts[value], end, (byte) '.') < end
            && toDouble.append(tape.text, tape.starts[value], end, number);
    if (read) {
      extend(Double.toString(Double.longBitsToDouble(number.view().values[0])), result);
    }
    return read;
  }

  private static void extend(String text, ColumnBuilder result) {
    byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
    result.extend(bytes, 0, bytes.length);
  }
}
