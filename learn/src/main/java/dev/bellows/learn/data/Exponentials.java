package dev.bellows.learn.data;

/** Good to a float's precision, and the same on every processor, which the JDK's are not. */
public final class Exponentials {
  public static final double LOG_2 = 0.6931471805599453;

  /** Adding this leaves a double's integer part in its last bits. */
  private static final double ROUNDER = 0x1.8p52;

  private static final double LIMIT = 700;
  private static final long HALF_ROOT_2 = Double.doubleToLongBits(0.7071067811865476);
  private static final int FRACTION_BITS = 52;

  private Exponentials() {}

  public static double exp(double x) {
    if (!(Math.abs(x) < LIMIT)) {
      return StrictMath.exp(x);
    }
    double shifted = x * (1 / LOG_2) + ROUNDER;
    double rest = x - (shifted - ROUNDER) * LOG_2;
    double square = rest * rest;
    double series =
        (1 + rest)
            + square * (1.0 / 2 + rest * (1.0 / 6))
            + square
                * square
                * ((1.0 / 24 + rest * (1.0 / 120)) + square * (1.0 / 720 + rest * (1.0 / 5040)));
    return Double.longBitsToDouble(
        Double.doubleToRawLongBits(series)
            + (Double.doubleToRawLongBits(shifted) << FRACTION_BITS));
  }

  public static double log(double x) {
    if (!(x >= Double.MIN_NORMAL && x <= Double.MAX_VALUE)) {
      return StrictMath.log(x);
    }
    long bits = Double.doubleToRawLongBits(x);
    long exponent = (bits - HALF_ROOT_2) >> FRACTION_BITS;
    double near = Double.longBitsToDouble(bits - (exponent << FRACTION_BITS));
    double ratio = (near - 1) / (near + 1);
    double square = ratio * ratio;
    return (int) exponent * LOG_2
        + ratio
            * ((2 + square * (2.0 / 3))
                + square * square * (2.0 / 5 + square * (2.0 / 7 + square * (2.0 / 9))));
  }
}
