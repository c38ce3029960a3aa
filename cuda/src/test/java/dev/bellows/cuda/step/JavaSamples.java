package dev.bellows.cuda.step;

/** Row functions that use the instructions and JDK methods that the real ones may not yet. */
public final class JavaSamples {
  private static final long[] POWERS = {1, 10, Long.MIN_VALUE};
  private static final byte[] SIGNED = {-128, 0, 127};

  private JavaSamples() {}

  @SuppressWarnings("NarrowCalculation")
  public static long intArithmetic(int a, int b) {
    return mix(a + b, a - b, a * b, -a) ^ mix(a / b, a % b, a & b, a | b);
  }

  public static long longDivision(long a, long b) {
    return mix(a / b, a % b, -a, Math.multiplyHigh(a, b));
  }

  public static long shifts(long a, int by) {
    int low = (int) a;
    return mix(a << by, a >> by, a >>> by, Long.rotateLeft(a, by))
        ^ mix(low << by, low >> by, low >>> by, Integer.rotateLeft(low, by));
  }

  public static long narrowing(int a) {
    return mix((byte) a, (short) a, (char) a, Float.floatToIntBits((float) a));
  }

  public static long saturating(double a) {
    return mix((int) a, (long) a, (int) (float) a, (long) (float) a);
  }

  public static long doubleArithmetic(double a, double b) {
    return mix(bits(a * b + a), bits(a / b), bits(a % b), bits(-a - b));
  }

  public static long floatArithmetic(int left, double right) {
    float a = Float.intBitsToFloat(left);
    float b = (float) right;
    return mix(bits(a * b + 2f), bits(a / b), bits(a % b), bits(-a - 0.1f)) + (a < b ? 1 : 0);
  }

  public static long rounding(double a) {
    return mix(bits(Math.floor(a)), bits(Math.ceil(a)), bits(Math.rint(a)), bits(Math.sqrt(a)));
  }

  public static int comparisons(double a, double b) {
    int order = (a < b ? 1 : 0) | (a <= b ? 2 : 0) | (a > b ? 4 : 0) | (a >= b ? 8 : 0);
    return order | (a == b ? 16 : 0) | (Double.isInfinite(a) ? 32 : 0);
  }

  public static long floors(long a, long b, int c) {
    int low = (int) a;
    return mix(Math.floorDiv(a, b), Math.floorMod(a, b), Math.floorDiv(a, c), Math.floorMod(a, c))
        ^ mix(Math.floorDiv(low, c), Math.floorMod(low, c), Math.abs(low), Math.max(low, c));
  }

  public static long longBits(long a, long b) {
    return mix(
            Long.bitCount(a),
            Long.numberOfLeadingZeros(a),
            Long.numberOfTrailingZeros(a),
            Long.reverseBytes(a))
        ^ mix(Long.compare(a, b), Long.compareUnsigned(a, b), Long.signum(a), Math.min(a, b));
  }

  public static long intBits(int a, int b) {
    return mix(Integer.compare(a, b), Math.min(a, b), ~a, a ^ b)
        ^ mix(
            Integer.bitCount(a),
            Integer.numberOfLeadingZeros(a),
            Integer.numberOfTrailingZeros(a),
            Integer.reverseBytes(a));
  }

  public static int switches(int a) {
    int dense =
        switch (a) {
          case -1 -> 10;
          case 0, 1 -> 20;
          case 2 -> 30;
          default -> 40;
        };
    return switch (a) {
      case Integer.MIN_VALUE -> dense + 1;
      case 64 -> dense + 2;
      default -> dense;
    };
  }

  public static long tables(int index) {
    return POWERS[index] + SIGNED[index] + POWERS.length;
  }

  /** Reuses a local's slot for another type, and duplicates values of both widths. */
  public static long slots(long a, int b) {
    long total = 0;
    for (int left = 3; left-- > 0; ) {
      total += b++;
    }
    for (long left = 3; left-- > 0; ) {
      total = 31 * total + a++;
    }
    return total;
  }

  private static long bits(double value) {
    return Double.doubleToLongBits(value);
  }

  private static long mix(long a, long b, long c, long d) {
    return ((a * 1_000_003 + b) * 1_000_003 + c) * 1_000_003 + d;
  }
}
