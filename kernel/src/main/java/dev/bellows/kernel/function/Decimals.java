package dev.bellows.kernel.function;

import static dev.bellows.kernel.expression.Expression.UNFINISHED;

import dev.bellows.kernel.expression.RowFunction.Partial;

/** Unscaled decimals that fit one word. Powers of ten come in as arguments. */
public final class Decimals {
  private Decimals() {}

  /** The bound is ten to the precision. */
  @Partial
  public static long below(long value, long bound) {
    return value < bound && value > -bound ? value : UNFINISHED;
  }

  /** Gives {@code dividend * 10^shift / divisor}, rounded half away from zero. */
  @Partial
  public static long divide(long dividend, long divisor, int shift) {
    if (divisor == 0 || dividend == Long.MIN_VALUE || divisor == Long.MIN_VALUE) {
      return UNFINISHED;
    }
    long magnitude = divideMagnitudes(Math.abs(dividend), Math.abs(divisor), shift);
    return (dividend ^ divisor) < 0 ? -magnitude : magnitude;
  }

  /** Exact operands make the division correctly rounded; the power must be at most 1e22. */
  @Partial
  public static long toDouble(long value, double power) {
    boolean exact = value < 1L << 52 && value > -(1L << 52);
    return exact ? Double.doubleToLongBits((double) value / power) : UNFINISHED;
  }

  /** Long division that brings down as many digits at a time as fit a word. */
  private static long divideMagnitudes(long dividend, long divisor, int shift) {
    long quotient = 0;
    long rest = dividend;
    int digitsLeft = Math.min(shift, 64);
    do {
      int digitsBefore = digitsLeft;
      while (digitsLeft > 0 && Math.max(rest, quotient) < Long.MAX_VALUE / 20) {
        rest *= 10;
        quotient *= 10;
        digitsLeft--;
      }
      if (digitsLeft > 0 && digitsLeft == digitsBefore && rest < divisor) {
        return UNFINISHED;
      }
      long digits = rest / divisor;
      quotient += digits;
      rest -= digits * divisor;
    } while (digitsLeft > 0);
    return rest >= divisor - rest ? quotient + 1 : quotient;
  }
}
