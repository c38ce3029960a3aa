package dev.bellows.learn.trees.loss;

import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Targets;
import dev.bellows.learn.team.Team;
import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** Exact weighted quantiles of a team's values, found a byte of their ranks at a time. */
final class Quantiles {
  private static final int DIGITS = 256;

  private Quantiles() {}

  /** Weights as integers below 2^30, which add up alike in any order. */
  static double weightScale(Team team, float[] weights) {
    float greatest = 0;
    for (float weight : weights) {
      greatest = Math.max(greatest, weight);
    }
    int bits = (int) team.max(Float.floatToIntBits(greatest))[0];
    return Math.scalb(1.0, 29 - (bits == 0 ? 0 : Math.getExponent(Float.intBitsToFloat(bits))));
  }

  /**
   * For each group, the least value that this share of its weight is at or below. NaN if it has no
   * weight.
   */
  static float[] of(
      Team team,
      Targets targets,
      float[] values,
      IntUnaryOperator groupOf,
      int groups,
      double share) {
    double scale = weightScale(team, targets.weights());
    long[] prefixes = new long[groups];
    long[] wanted = new long[groups];
    for (int shift = Integer.SIZE - Byte.SIZE; shift >= 0; shift -= Byte.SIZE) {
      long[] own = new long[Math.multiplyExact(groups, DIGITS)];
      for (int row = 0; row < values.length; row++) {
        long digits = ((long) Features.rank(values[row]) - Integer.MIN_VALUE) >>> shift;
        int group = groupOf.applyAsInt(row);
        if (digits / DIGITS == prefixes[group]) {
          own[group * DIGITS + (int) (digits % DIGITS)] += (long) (targets.weight(row) * scale);
        }
      }
      long[] all = team.sum(own);
      for (int group = 0; group < groups; group++) {
        if (shift == Integer.SIZE - Byte.SIZE) {
          long total = Arrays.stream(all, group * DIGITS, (group + 1) * DIGITS).sum();
          wanted[group] = Math.max(1, Math.min(total, (long) Math.ceil(share * total)));
        }
        int digit = 0;
        for (; digit < DIGITS - 1 && all[group * DIGITS + digit] < wanted[group]; digit++) {
          wanted[group] -= all[group * DIGITS + digit];
        }
        prefixes[group] = prefixes[group] * DIGITS + digit;
      }
    }
    float[] quantiles = new float[groups];
    for (int group = 0; group < groups; group++) {
      quantiles[group] = Features.ofRank((int) (prefixes[group] + Integer.MIN_VALUE));
    }
    return quantiles;
  }
}
