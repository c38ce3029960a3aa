package dev.bellows.kernel.function;

import static dev.bellows.kernel.expression.Expression.UNFINISHED;

import dev.bellows.kernel.expression.RowFunction.Partial;

/**
 * Floating-point arithmetic. A float operation is the double one followed by {@link #toFloat}: with
 * over twice the digits in between, rounding twice gives the same bits as rounding once.
 */
public final class Floats {
  private Floats() {}

  public static double add(double left, double right) {
    return left + right;
  }

  public static double subtract(double left, double right) {
    return left - right;
  }

  public static double multiply(double left, double right) {
    return left * right;
  }

  @Partial
  public static long divide(double dividend, double divisor) {
    return divisor == 0 ? UNFINISHED : Double.doubleToLongBits(dividend / divisor);
  }

  public static double negate(double value) {
    return -value;
  }

  public static double absolute(double value) {
    return Math.abs(value);
  }

  public static boolean isNaN(double value) {
    return Double.isNaN(value);
  }

  public static double toFloat(double value) {
    return (float) value;
  }

  public static double fromInteger(long value) {
    return (double) value;
  }

  public static double floatFromInteger(long value) {
    return (float) value;
  }

  /** Truncates. What happens to NaN and to huge values depends on the cast, so they are left. */
  @Partial
  public static long toInteger(double value) {
    return Math.abs(value) < 0x1p62 ? (long) value : UNFINISHED;
  }

  @Partial
  public static long floor(double value) {
    long whole = toInteger(value);
    return whole != UNFINISHED && (double) whole > value ? whole - 1 : whole;
  }

  /** The bits, with one NaN and one zero. */
  public static long normalize(double value) {
    return value == 0 ? 0 : Double.doubleToLongBits(value);
  }

  /** A word that orders as SQL does: the zeros are equal, and NaN equals itself, above all else. */
  public static long rank(double value) {
    long bits = normalize(value);
    return bits ^ ((bits >> 63) >>> 1);
  }
}
