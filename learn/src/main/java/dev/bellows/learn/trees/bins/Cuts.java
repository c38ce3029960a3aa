package dev.bellows.learn.trees.bins;

import dev.bellows.kernel.column.Unchecked;
import dev.bellows.learn.data.Features;

/**
 * How one feature's values fall into bins. The bin for missing values, if any, comes last.
 *
 * @param lows the rank of each bin's least value; the first bin takes all below the second
 * @param listed how many rows hold something other than the absent value
 */
@SuppressWarnings("ArrayRecordComponent")
public record Cuts(int feature, boolean categorical, int[] lows, boolean hasMissing, long listed) {
  public int valueBins() {
    return lows.length;
  }

  public int bins() {
    return lows.length + (hasMissing ? 1 : 0);
  }

  public float low(int bin) {
    return Features.ofRank(lows[bin]);
  }

  /** Always a bin, even for a value that the cuts have not seen. */
  public int binOf(float value) {
    if (Float.isNaN(value)) {
      return bins() - 1;
    }
    long rank = Features.rank(value);
    long low = 0;
    for (int count = lows.length; count > 1; count -= count >>> 1) {
      long half = (long) count >>> 1;
      low += half & ~((rank - Unchecked.get(lows, low + half)) >> 63);
    }
    return (int) low;
  }
}
