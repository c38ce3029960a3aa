package dev.bellows.kernel.json;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.text.Numerals;
import dev.bellows.kernel.text.TextFunction;
import dev.bellows.kernel.text.Utf8;
import java.nio.charset.StandardCharsets;

/**
 * Writes a value that a scanner has passed as Spark does: a string bare, and any other compactly.
 */
final class JsonPrinter {
  private final JsonScanner scanner;
  private final TextFunction toDouble = Numerals.toDouble();
  private final ColumnBuilder number = new ColumnBuilder(Type.FLOAT64);

  JsonPrinter(JsonScanner scanner) {
    this.scanner = scanner;
  }

  /** Appends nothing, and returns false, for a value that Spark would reword. */
  boolean append(int start, int end, ColumnBuilder result) {
    byte[] text = scanner.text;
    if (text[start] == '"') {
      return scanner.appendString(start, end, result);
    }
    result.appendBlank(0);
    for (int at = start; at < end; ) {
      boolean isMark = "{}[],:".indexOf(text[at]) >= 0;
      int after = isMark ? at + 1 : scanner.value(at);
      if (isMark || printsAsItIs(at, after)) {
        result.extend(text, at, after - at);
      } else if (!extendByFraction(at, after, result)) {
        result.removeLast();
        return false;
      }
      at = scanner.space(after);
    }
    return true;
  }

  /** Spark escapes a character of four bytes, and writes other escapes in its own way. */
  private boolean printsAsItIs(int start, int end) {
    byte[] text = scanner.text;
    if (text[start] != '"') {
      return text[start] == 'n' || scanner.printsAsItIs(start, end);
    }
    for (int at = start; at < end; at++) {
      if (text[at] == '\\' || (text[at] & 0xF0) == 0xF0) {
        return false;
      }
    }
    return Utf8.isValid(text, start, end);
  }

  /** Spark prints the double that it read. */
  private boolean extendByFraction(int start, int end, ColumnBuilder result) {
    number.clear();
    if (Utf8.indexOf(scanner.text, start, end, (byte) '.') == end
        || !toDouble.append(scanner.text, start, end, number)) {
      return false;
    }
    byte[] digits =
        Double.toString(Double.longBitsToDouble(number.view().values[0]))
            .getBytes(StandardCharsets.UTF_8);
    result.extend(digits, 0, digits.length);
    return true;
  }
}
