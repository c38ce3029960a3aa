package dev.bellows.kernel.device;

import java.nio.DoubleBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes over dense rows of doubles, and least squares for ratings. Sums are in a fixed order. */
public interface DenseWork {
  /**
   * Weighted, labelled rows, whose buffers lie end to end.
   *
   * @param owner while it is reachable, the device may keep the rows, by this and their place
   * @param first the place of the first, among the owner's
   */
  record Rows(
      @Nullable Object owner,
      int first,
      int count,
      int width,
      List<DoubleBuffer> values,
      List<DoubleBuffer> labels,
      List<DoubleBuffer> weights) {}

  /**
   * Members' ratings of their partners. The device may keep them while the starts are reachable.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Rated(int[] starts, int[] partners, float[] values) {}

  /**
   * What one half step of ALS holds fixed.
   *
   * @param squares the sum of all factors' outer products for implicit feedback, and else empty
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Partners(int rank, float[] factors, double[] squares, double penalty, double alpha) {}

  /** For each row, [cost][id] of its nearest centre. */
  long[] nearest(Rows rows, NeighborWork.Cloud centres);

  /** [The weighted sum of each centre's nearest rows][the weight of each's]. Ids count from 0. */
  double[] sumByCentre(Rows rows, NeighborWork.Cloud centres);

  /**
   * The log loss's [gradient by the coefficients][by the intercepts][value]. One set stands for two
   * classes.
   */
  double[] logLoss(Rows rows, double[] coefficients, double[] intercepts);

  /**
   * [The weighted means][the weighted products about them], with the label as a last feature if the
   * width has room. The rows must have some weight.
   */
  double[] scatter(Rows rows, int width);

  /** The factors of the members from {@code first} to {@code end}. */
  float[] solve(Rated ratings, int first, int end, Partners partners);
}
