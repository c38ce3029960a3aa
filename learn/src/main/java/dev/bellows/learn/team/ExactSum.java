package dev.bellows.learn.team;

/** Adds floats without rounding, so that their order makes no difference. */
public final class ExactSum {
  private static final int FRACTION_BITS = 23;
  private static final int NOT_FINITE = 255;
  private static final int BIAS = Float.MAX_EXPONENT + FRACTION_BITS;

  /** The sum of the significands, for each sign and exponent. */
  private final long[] sums = new long[512];

  public void add(float value) {
    int bits = Float.floatToRawIntBits(value);
    int exponent = bits >>> FRACTION_BITS & NOT_FINITE;
    int leading = (exponent + NOT_FINITE) >>> 8 << FRACTION_BITS;
    sums[bits >>> FRACTION_BITS] += (bits & (1 << FRACTION_BITS) - 1) | leading;
  }

  public void add(float[] values, int count) {
    for (int i = 0; i < count; i++) {
      add(values[i]);
    }
  }

  /** Of all members' sums. NaN if any value was not finite. Nothing may be added afterwards. */
  public double total(Team team) {
    long[] all = team.sum(sums);
    double total = 0;
    for (int exponent = 0; exponent < NOT_FINITE; exponent++) {
      total +=
          Math.scalb((double) (all[exponent] - all[256 + exponent]), Math.max(exponent, 1) - BIAS);
    }
    return all[NOT_FINITE] == 0 && all[256 + NOT_FINITE] == 0 ? total : Double.NaN;
  }
}
