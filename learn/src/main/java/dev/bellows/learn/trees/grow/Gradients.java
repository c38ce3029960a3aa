package dev.bellows.learn.trees.grow;

import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Draws;
import dev.bellows.learn.team.Team;
import java.util.List;

/**
 * One tree's gradients and hessians as integers, whose sums are the same in any order. They have 16
 * bits below the greatest of each, so that one add serves both. If that leaves the average row
 * under 5 bits, as outliers do, a second limb holds 16 more.
 */
public final class Gradients {
  private static final int LIMB_BITS = 16;
  private static final int FEWEST_BITS = 5;

  /** Adding this rounds a double to an integer in its last bits. */
  private static final double ROUNDER = 0x1.8p52;

  private static final float FLOAT_ROUNDER = 0x1.8p23f;

  /** Keeps the scale of a float finite. */
  private static final int LEAST_EXPONENT = -100;

  private static final long ROUNDER_BITS = Double.doubleToLongBits(ROUNDER);

  /** For the objective to fill. */
  public final float[] gradients;

  public final float[] hessians;

  List<TreeWork.Limb> limbs = List.of();
  boolean isSampled;
  long gradientSum;
  long hessianSum;

  // What an integer's 1 stands for.
  double gradientUnit;
  double hessianUnit;

  private final Team team;
  private final long allRows;
  private final long[] words;
  private long[] lowWords = {};

  public Gradients(Team team, int rows, long allRows) {
    this.team = team;
    this.allRows = allRows;
    gradients = new float[rows];
    hessians = new float[rows];
    words = new long[rows];
  }

  static long gradientOf(long word) {
    return (word - (int) word) >> 32;
  }

  /** Leaves out the rows whose draw is not below the share. */
  public void sample(long[] keys, double share, long seed) {
    isSampled = share < 1;
    long limit = Draws.limitFor(share);
    for (int row = 0; isSampled && row < keys.length; row++) {
      int kept = (int) (((Draws.of(keys[row], seed) >>> 1) - limit) >>> 63);
      gradients[row] *= kept;
      hessians[row] *= kept;
    }
  }

  public void round() {
    long[] greatest = team.max(greatestBits(gradients), greatestBits(hessians));
    gradientUnit = unitFor((int) greatest[0]);
    hessianUnit = unitFor((int) greatest[1]);
    long[] sums = team.sum(pack());
    limbs = List.of(new TreeWork.Limb(words, 0));
    if (isCoarse(sums[2]) || isCoarse(sums[1])) {
      int shift = Math.min(LIMB_BITS, Long.numberOfLeadingZeros(allRows) - 2 - LIMB_BITS);
      gradientUnit = Math.scalb(gradientUnit, -shift);
      hessianUnit = Math.scalb(hessianUnit, -shift);
      lowWords = lowWords.length == words.length ? lowWords : new long[words.length];
      sums = team.sum(packInTwo(shift));
      limbs = List.of(new TreeWork.Limb(words, shift), new TreeWork.Limb(lowWords, 0));
    }
    gradientSum = sums[0];
    hessianSum = sums[1];
  }

  private boolean isCoarse(long magnitudes) {
    return magnitudes > 0 && magnitudes < allRows << FEWEST_BITS;
  }

  private static int greatestBits(float[] values) {
    int greatest = 0;
    for (float value : values) {
      int bits = Float.floatToRawIntBits(value) & Integer.MAX_VALUE;
      if (bits > greatest) {
        greatest = bits;
      }
    }
    return greatest;
  }

  private static double unitFor(int greatestBits) {
    float greatest = Float.intBitsToFloat(greatestBits);
    if (!Float.isFinite(greatest)) {
      throw new BadInputException(
          "The objective gave a gradient or a hessian of "
              + greatest
              + ". Lower eta, set maxDeltaStep, or scale the labels and weights down.");
    }
    return Math.scalb(1.0, Math.max(LEAST_EXPONENT, Math.getExponent(greatest)) + 1 - LIMB_BITS);
  }

  /** Gives the sums of the gradients, the hessians and the gradients' magnitudes. */
  private long[] pack() {
    float gradientScale = (float) (1 / gradientUnit);
    float hessianScale = (float) (1 / hessianUnit);
    long gradientTotal = 0;
    long hessianTotal = 0;
    long magnitudes = 0;
    for (int row = 0; row < words.length; row++) {
      long gradient = nearest(gradients[row] * gradientScale);
      long hessian = nearest(hessians[row] * hessianScale);
      words[row] = (gradient << 32) + hessian;
      gradientTotal += gradient;
      hessianTotal += hessian;
      magnitudes += Math.abs(gradient);
    }
    return new long[] {gradientTotal, hessianTotal, magnitudes};
  }

  private long[] packInTwo(int shift) {
    double gradientScale = 1 / gradientUnit;
    double hessianScale = 1 / hessianUnit;
    long mask = (1L << shift) - 1;
    long gradientTotal = 0;
    long hessianTotal = 0;
    for (int row = 0; row < words.length; row++) {
      long gradient = nearest(gradients[row] * gradientScale);
      long hessian = nearest(hessians[row] * hessianScale);
      words[row] = (gradient >> shift << 32) + (hessian >> shift);
      lowWords[row] = ((gradient & mask) << 32) + (hessian & mask);
      gradientTotal += gradient;
      hessianTotal += hessian;
    }
    return new long[] {gradientTotal, hessianTotal};
  }

  private static int nearest(float value) {
    return Float.floatToRawIntBits(value + FLOAT_ROUNDER) - Float.floatToRawIntBits(FLOAT_ROUNDER);
  }

  private static long nearest(double value) {
    return Double.doubleToRawLongBits(value + ROUNDER) - ROUNDER_BITS;
  }
}
