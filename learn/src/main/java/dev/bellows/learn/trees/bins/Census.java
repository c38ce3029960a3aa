package dev.bellows.learn.trees.bins;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.trees.model.Forest;
import java.util.Arrays;

/** One member's count of each feature's values, and the distinct ones of those that have few. */
final class Census {
  /** XGBoost's limit, up to which floats count exactly. */
  private static final float CATEGORIES = 1 << 24;

  /**
   * Of each feature: its values that are neither absent nor missing, and then its missing ones that
   * are listed.
   */
  final long[] counts;

  private final Forest.Schema schema;
  private final int maxBins;

  /** Open addressing over ranks, where 0 is free: zero itself is counted as what is left over. */
  private final int[][] sets;

  private final int[] sizes;

  Census(Forest.Schema schema, int maxBins) {
    this.schema = schema;
    this.maxBins = maxBins;
    counts = new long[2 * schema.width()];
    sets = new int[schema.width()][];
    sizes = new int[schema.width()];
    Arrays.fill(sets, new int[0]);
  }

  void add(Features features) {
    float[] values = features.values();
    int width = features.width();
    features.forEachRun(
        0,
        features.rows(),
        (feature, row, count, at) -> {
          int zeros = 0;
          int missing = 0;
          for (int i = 0; i < count; i++) {
            int magnitude = Float.floatToRawIntBits(values[at + i * width]) & Integer.MAX_VALUE;
            zeros += (magnitude - 1) >>> 31;
            missing += (0x7F800000 - magnitude) >>> 31;
          }
          counts[2 * feature] += count - zeros - missing;
          counts[2 * feature + 1] += Float.isNaN(features.absent()) ? 0 : missing;
          boolean categorical = schema.isCategorical(feature);
          for (int i = 0; i < count && (categorical || sizes[feature] <= maxBins); i++) {
            note(feature, values[at + i * width]);
          }
        });
  }

  /**
   * The ranks, without zero's. If there are more than the bins, just some of them, but still more.
   */
  int[] distinct(int feature) {
    return sizes[feature] == 0
        ? sets[feature]
        : Arrays.stream(sets[feature]).filter(rank -> rank != 0).toArray();
  }

  private void note(int feature, float value) {
    if (!(Math.abs(value) > 0)) {
      return;
    }
    if (4 * sizes[feature] >= sets[feature].length) {
      int[] larger = new int[Math.max(4, 2 * sets[feature].length)];
      for (int rank : sets[feature]) {
        insert(larger, rank);
      }
      sets[feature] = larger;
    }
    if (insert(sets[feature], Features.rank(value))) {
      sizes[feature]++;
      if (schema.isCategorical(feature)
          && (value < 0 || value >= CATEGORIES || value != (int) value)) {
        throw new BadInputException(
            "The categorical feature "
                + schema.nameOf(feature)
                + " holds "
                + value
                + ". Categories are whole numbers from 0 to 16,777,215.");
      }
    }
  }

  private static boolean insert(int[] set, int rank) {
    int slot = (rank * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(set.length - 1);
    while (set[slot] != rank && set[slot] != 0) {
      slot = slot + 1 & set.length - 1;
    }
    boolean added = set[slot] != rank;
    set[slot] = rank;
    return added;
  }
}
