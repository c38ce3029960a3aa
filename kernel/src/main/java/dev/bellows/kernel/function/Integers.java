package dev.bellows.kernel.function;

import static dev.bellows.kernel.expression.Expression.UNFINISHED;

import dev.bellows.kernel.expression.RowFunction.Partial;

/** Arithmetic in 64 bits. Narrower types follow it with {@link #wrap} or {@link #fit}. */
public final class Integers {
  private Integers() {}

  public static long identity(long value) {
    return value;
  }

  public static long add(long left, long right) {
    return left + right;
  }

  public static long subtract(long left, long right) {
    return left - right;
  }

  public static long multiply(long left, long right) {
    return left * right;
  }

  public static long absolute(long value) {
    return Math.abs(value);
  }

  public static long bitwiseAnd(long left, long right) {
    return left & right;
  }

  public static long bitwiseOr(long left, long right) {
    return left | right;
  }

  public static long bitwiseXor(long left, long right) {
    return left ^ right;
  }

  @Partial
  public static long addExact(long left, long right) {
    long sum = left + right;
    return ((left ^ sum) & (right ^ sum)) < 0 ? UNFINISHED : sum;
  }

  @Partial
  public static long subtractExact(long left, long right) {
    long difference = left - right;
    return ((left ^ right) & (left ^ difference)) < 0 ? UNFINISHED : difference;
  }

  @Partial
  public static long multiplyExact(long left, long right) {
    long product = left * right;
    return Math.multiplyHigh(left, right) == product >> 63 ? product : UNFINISHED;
  }

  /** The one value with no absolute value stays as it is, and that is the unfinished mark. */
  @Partial
  public static long absoluteExact(long value) {
    return Math.abs(value);
  }

  @Partial
  public static long divide(long dividend, long divisor) {
    return divisor == 0 ? UNFINISHED : dividend / divisor;
  }

  @Partial
  public static long remainder(long dividend, long divisor) {
    return divisor == 0 ? UNFINISHED : dividend % divisor;
  }

  /** The divisor is above zero. */
  public static long floorDivide(long dividend, long divisor) {
    return divisor <= 0 ? 0 : Math.floorDiv(dividend, divisor);
  }

  /** Leaves a divisor that is not above zero. */
  @Partial
  public static long floorRemainder(long dividend, long divisor) {
    return divisor <= 0 ? UNFINISHED : Math.floorMod(dividend, divisor);
  }

  public static long shiftLeft(long value, int bits) {
    return value << bits;
  }

  public static long shiftRight(long value, int bits) {
    return value >> bits;
  }

  /** Keeps the low bits, as a narrowing cast does. */
  public static long wrap(long value, int bits) {
    return value << (64 - bits) >> (64 - bits);
  }

  @Partial
  public static long fit(long value, int bits) {
    return wrap(value, bits) == value ? value : UNFINISHED;
  }
}
