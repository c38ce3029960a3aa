package dev.bellows.learn.trees.grow;

import dev.bellows.learn.trees.bins.Cuts;
import dev.bellows.learn.trees.bins.Layout;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A way to part a node's rows, with the sums of those that go left.
 *
 * @param bins the first bin that goes right; or, for categories, all that do
 */
@SuppressWarnings("ArrayRecordComponent")
record Split(
    double gain,
    int column,
    int feature,
    int[] bins,
    boolean missingLeft,
    long leftGradient,
    long leftHessian) {
  /** Ties go to the first feature, whichever member found it. */
  boolean beats(@Nullable Split other) {
    return other == null || gain > other.gain || (gain == other.gain && feature < other.feature);
  }

  /** For each bin, 1 if it goes right. It has a place for every byte. */
  byte[] sides(Cuts cuts) {
    byte[] sides = new byte[Math.max(Layout.DENSE_BINS, cuts.bins())];
    for (int bin : bins) {
      Arrays.fill(sides, bin, cuts.categorical() ? bin + 1 : cuts.valueBins(), (byte) 1);
    }
    Arrays.fill(sides, cuts.valueBins(), cuts.bins(), (byte) (missingLeft ? 0 : 1));
    return sides;
  }

  static LongBuffer encode(@Nullable Split split) {
    if (split == null) {
      return LongBuffer.allocate(0);
    }
    LongBuffer words = LongBuffer.allocate(6 + split.bins.length);
    words.put(Double.doubleToRawLongBits(split.gain)).put(split.column).put(split.feature);
    words.put(split.missingLeft ? 1 : 0).put(split.leftGradient).put(split.leftHessian);
    for (int bin : split.bins) {
      words.put(bin);
    }
    return words.flip();
  }

  static @Nullable Split decode(LongBuffer words) {
    if (!words.hasRemaining()) {
      return null;
    }
    int[] bins = new int[words.limit() - 6];
    Arrays.setAll(bins, i -> (int) words.get(6 + i));
    return new Split(
        Double.longBitsToDouble(words.get(0)),
        (int) words.get(1),
        (int) words.get(2),
        bins,
        words.get(3) != 0,
        words.get(4),
        words.get(5));
  }
}
