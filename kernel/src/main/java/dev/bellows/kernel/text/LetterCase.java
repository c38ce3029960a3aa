package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.Set;

/**
 * Changes case in the scripts where that needs no context, and has been the same in every version
 * of Unicode: Latin, Greek and Cyrillic letters, among characters that have no case.
 */
public final class LetterCase implements TextFunction {
  private static final int TABLE_END = 0x460;

  /**
   * In these languages, a letter's case depends on its neighbours or differs from everyone else's.
   */
  private static final Set<String> OWN_RULES = Set.of("tr", "az", "lt", "el");

  private static final byte[][] UPPER = tableOf(true);
  private static final byte[][] LOWER = tableOf(false);

  private final int firstChanged;
  private final byte[][] table;

  public LetterCase(boolean toUpper) {
    firstChanged = toUpper ? 'a' : 'A';
    table =
        OWN_RULES.contains(Locale.getDefault().getLanguage())
            ? new byte[0][]
            : toUpper ? UPPER : LOWER;
  }

  /** A capital sigma becomes one of two letters, and a dotted capital I two characters. */
  private static byte[][] tableOf(boolean toUpper) {
    byte[][] table = new byte[TABLE_END][];
    for (char letter = 0x80; letter < TABLE_END; letter++) {
      if ((letter < 0x180 || (letter >= 0x391 && letter <= 0x3CE) || letter >= 0x400)
          && letter != 'Σ'
          && letter != 'İ') {
        String text = String.valueOf(letter);
        table[letter] =
            (toUpper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT))
                .getBytes(StandardCharsets.UTF_8);
      }
    }
    return table;
  }

  @Override
  public boolean append(byte[] text, int start, int end, ColumnBuilder result) {
    result.appendBlank(0);
    for (int at = start; at < end; ) {
      int other = Utf8.firstNotAscii(text, at, end);
      extendAscii(text, at, other, result);
      int width = other == end ? 0 : extendOther(text, other, end, result);
      if (other < end && width == 0) {
        result.removeLast();
        return false;
      }
      at = other + width;
    }
    return true;
  }

  private void extendAscii(byte[] text, int from, int to, ColumnBuilder result) {
    int first = result.extend(text, from, to - from);
    byte[] bytes = result.bytes();
    for (int at = first; at < first + to - from; at++) {
      int letter = bytes[at] - firstChanged;
      bytes[at] ^= (byte) ((~letter & (letter - 26)) >> 31 & 0x20);
    }
  }

  /** Returns the character's width, or 0 if it is not known here. */
  private int extendOther(byte[] text, int at, int end, ColumnBuilder result) {
    int width = table.length == 0 ? 0 : Utf8.validWidth(text, at, end);
    int point = text[at] & (0x7F >> width);
    for (int i = 1; i < width; i++) {
      point = point << 6 | (text[at + i] & 0x3F);
    }
    if (width > 0 && point < TABLE_END && table[point] != null) {
      result.extend(table[point], 0, table[point].length);
    } else if (width > 0 && hasNoCase(point)) {
      result.extend(text, at, width);
    } else {
      return 0;
    }
    return width;
  }

  /** Hebrew to Thai, punctuation, Chinese and Japanese, Korean, and emoji. */
  private static boolean hasNoCase(int point) {
    return (point >= 0x590 && point < 0xE80)
        || (point >= 0x2000 && point < 0x2100)
        || (point >= 0x3000 && point < 0xA000)
        || (point >= 0xAC00 && point < 0xD7A4)
        || (point >= 0x1F300 && point < 0x1FB00);
  }
}
