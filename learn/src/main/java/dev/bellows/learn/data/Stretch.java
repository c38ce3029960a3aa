package dev.bellows.learn.data;

/**
 * Up to {@link #SIZE} floats, and functions that replace them all. Arithmetic and bit patterns are
 * in separate small loops, so that the JVM makes vector code of the former. The results are the
 * same on every processor.
 */
public final class Stretch {
  public static final int SIZE = 1024;

  /** Adding this leaves a float's integer part in its last bits. */
  private static final float ROUNDER = 0x1.8p23f;

  private static final float LIMIT = 86;
  private static final int HALF_ROOT_2 = Float.floatToIntBits(0.70710677f);
  private static final int FRACTION_BITS = 23;

  /** Has so few bits that its multiples are exact. */
  private static final float LOG_2_HEAD = 0x1.63p-1f;

  public final float[] values;
  private final float[] wholes;
  private final float[] rests;

  /** For at most so many floats. */
  public Stretch(int most) {
    values = new float[Math.min(most, SIZE)];
    wholes = new float[values.length];
    rests = new float[values.length];
  }

  public void exp(int count) {
    reduce(values, wholes, rests, count);
    expSeries(rests, count);
    for (int i = 0; i < count; i++) {
      int bits =
          Float.floatToRawIntBits(rests[i]) + (Float.floatToRawIntBits(wholes[i]) << FRACTION_BITS);
      values[i] =
          Math.abs(values[i]) < LIMIT
              ? Float.intBitsToFloat(bits)
              : (float) Exponentials.exp(values[i]);
    }
  }

  public void sigmoid(int count) {
    for (int i = 0; i < count; i++) {
      values[i] = -values[i];
    }
    exp(count);
    for (int i = 0; i < count; i++) {
      values[i] = 1 / (1 + values[i]);
    }
  }

  /** Values below the least, which must be a normal positive float, count as that. */
  public void log(int count, float least) {
    for (int i = 0; i < count; i++) {
      int bits = Float.floatToRawIntBits(values[i] < least ? least : values[i]);
      int exponent = (bits - HALF_ROOT_2) >> FRACTION_BITS;
      rests[i] = Float.intBitsToFloat(bits - (exponent << FRACTION_BITS));
      wholes[i] = Float.intBitsToFloat(Float.floatToRawIntBits(ROUNDER) + exponent);
    }
    for (int i = 0; i < count; i++) {
      rests[i] = (rests[i] - 1) / (rests[i] + 1);
    }
    logSeries(rests, wholes, values, count);
  }

  private static void reduce(float[] values, float[] wholes, float[] rests, int count) {
    for (int i = 0; i < count; i++) {
      float shifted = values[i] * (float) (1 / Exponentials.LOG_2) + ROUNDER;
      float whole = shifted - ROUNDER;
      rests[i] = values[i] - whole * LOG_2_HEAD - whole * (float) (Exponentials.LOG_2 - LOG_2_HEAD);
      wholes[i] = shifted;
    }
  }

  private static void expSeries(float[] rests, int count) {
    for (int i = 0; i < count; i++) {
      float x = rests[i];
      rests[i] =
          1
              + x
                  * (1
                      + x
                          * (1f / 2
                              + x
                                  * (1f / 6
                                      + x
                                          * (1f / 24
                                              + x
                                                  * (1f / 120
                                                      + x * (1f / 720 + x * (1f / 5040)))))));
    }
  }

  private static void logSeries(float[] ratios, float[] wholes, float[] values, int count) {
    for (int i = 0; i < count; i++) {
      float square = ratios[i] * ratios[i];
      values[i] =
          (wholes[i] - ROUNDER) * (float) Exponentials.LOG_2
              + ratios[i] * (2 + square * (2f / 3 + square * (2f / 5 + square * (2f / 7))));
    }
  }
}
