package dev.bellows.kernel.text;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.function.Integers;
import java.util.stream.LongStream;

/** Numbers in their plainest notation: an optional minus, digits, and maybe a point and more. */
public final class Numerals {
  private static final int MAX_DIGITS = 18;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> power * 10).limit(MAX_DIGITS + 1L).toArray();

  /** What was last read: its digits with no sign, and how many follow the point. */
  private long magnitude;

  private int scale;
  private boolean negative;

  /** Reads integers of so many bits. */
  public static TextFunction toInteger(int bits) {
    Numerals number = new Numerals();
    return (text, start, end, result) ->
        number.read(text, start, end)
            && number.scale == 0
            && Integers.wrap(number.signed(), bits) == number.signed()
            && append(number.signed(), result);
  }

  /** One division of exact operands is correctly rounded. */
  public static TextFunction toDouble() {
    Numerals number = new Numerals();
    return (text, start, end, result) -> {
      if (!number.read(text, start, end) || number.magnitude > 1L << 53) {
        return false;
      }
      double value = (double) number.magnitude / (double) POWERS[number.scale];
      return append(Double.doubleToRawLongBits(number.negative ? -value : value), result);
    };
  }

  /** Reads those that need no rounding. */
  public static TextFunction toDecimal(int precision, int scale) {
    Numerals number = new Numerals();
    int digits = Math.min(precision, MAX_DIGITS);
    return (text, start, end, result) -> {
      if (!number.read(text, start, end)) {
        return false;
      }
      int shift = scale - number.scale;
      return shift >= 0
          && shift <= digits
          && number.magnitude < POWERS[digits - shift]
          && append(number.signed() * POWERS[shift], result);
    };
  }

  /** Writes an unscaled value, with a digit before any point. */
  public static void write(long value, int scale, ColumnBuilder result) {
    long rest = value < 0 ? value : -value;
    int digits = 1;
    while (digits <= MAX_DIGITS && rest <= -POWERS[digits]) {
      digits++;
    }
    digits = Math.max(digits, scale + 1);
    int length = digits + (scale > 0 ? 1 : 0) + (value < 0 ? 1 : 0);
    int start = result.appendBlank(length);
    byte[] bytes = result.bytes();
    bytes[start] = '-';
    for (int digit = 0, at = start + length; digit < digits; digit++, rest /= 10) {
      if (digit == scale && scale > 0) {
        bytes[--at] = '.';
      }
      bytes[--at] = (byte) ('0' - rest % 10);
    }
  }

  private static boolean append(long word, ColumnBuilder result) {
    result.appendWord(word);
    return true;
  }

  private long signed() {
    return negative ? -magnitude : magnitude;
  }

  private boolean read(byte[] text, int start, int end) {
    negative = start < end && text[start] == '-';
    int first = negative ? start + 1 : start;
    long value = 0;
    int point = -1;
    for (int at = first; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = 10 * value + digit;
      } else if (text[at] == '.' && point < 0 && at > first && at < end - 1) {
        point = at;
      } else {
        return false;
      }
    }
    magnitude = value;
    scale = point < 0 ? 0 : end - point - 1;
    return end > first && end - first <= MAX_DIGITS;
  }
}
