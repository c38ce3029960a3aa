package dev.bellows.engine.offload;

import java.io.Serializable;
import java.math.BigInteger;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A size of batch, in rows or in bytes. */
public record Threshold(long amount, boolean inBytes) implements Serializable {
  /** Each unit is 1024 of the one before it. */
  private static final String UNITS = "bkmgt";

  private static final int BITS_PER_UNIT = 10;
  private static final Pattern SIZE = Pattern.compile("(\\d+)\\h*(?:rows?|(b|[kmgt](?:i?b)?))?");
  private static final Pattern SEPARATED_DIGITS = Pattern.compile("\\d[.,'_\\h]\\d");

  public Threshold {
    if (amount < 0) {
      throw new IllegalArgumentException("a threshold cannot be negative, as " + amount + " is");
    }
  }

  /** Reads rows, such as {@code 50000}, or bytes with a suffix, such as {@code 64m}. */
  public static Threshold parse(String text) {
    String size = text.strip();
    Matcher parts = SIZE.matcher(size.toLowerCase(Locale.ROOT));
    if (!parts.matches()) {
      throw new IllegalArgumentException(
          mistakeIn(size) + "; write rows, such as 50000, or bytes, such as 512k, 64m or 1g");
    }
    String unit = parts.group(2);
    int shift = unit == null ? 0 : BITS_PER_UNIT * UNITS.indexOf(unit.charAt(0));
    BigInteger amount = new BigInteger(parts.group(1)).shiftLeft(shift);
    if (amount.bitLength() >= Long.SIZE) {
      throw new IllegalArgumentException("'" + size + "' is too large");
    }
    return new Threshold(amount.longValue(), unit != null);
  }

  private static String mistakeIn(String size) {
    if (size.isEmpty()) {
      return "a size is missing";
    } else if (size.startsWith("-")) {
      return "'" + size + "' is negative";
    } else if (SEPARATED_DIGITS.matcher(size).find()) {
      return "'" + size + "' has a fraction or a thousands separator";
    }
    return "'" + size + "' is not a size";
  }

  /** In the largest unit that is exact. */
  @Override
  public String toString() {
    if (!inBytes) {
      return Long.toString(amount);
    }
    int unit = amount == 0 ? 0 : Long.numberOfTrailingZeros(amount) / BITS_PER_UNIT;
    unit = Math.min(unit, UNITS.length() - 1);
    return Long.toString(amount >> (BITS_PER_UNIT * unit)) + UNITS.charAt(unit);
  }
}
