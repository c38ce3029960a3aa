package dev.bellows.learn.als;

import dev.bellows.kernel.device.DenseWork;
import dev.bellows.kernel.device.Device;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.linear.Cholesky;
import dev.bellows.learn.linear.Instances;
import dev.bellows.simd.DenseKernels;
import java.io.Serializable;
import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;

/**
 * Solves each of a block's members for its factor, with its partners' fixed. The penalty grows with
 * its number of ratings, as in Zhou and others (2008); implicit feedback is that of Hu, Koren and
 * Volinsky (2008).
 */
public record HalfStep(int rank, double penalty, boolean implicit, double alpha)
    implements Serializable {
  /** So many products are summed as floats before they are added to doubles. */
  private static final int STRETCH = 128;

  /** Gives the solution of a symmetric system, and may change both arguments. */
  public interface Solver {
    double[] solve(double[] matrix, double[] vector);
  }

  /** The sum of the factors' outer products, which implicit feedback needs of all partners. */
  public double[] squares(float[] factors) {
    if (!implicit) {
      return new double[0];
    }
    double[] sums = new double[rank * rank];
    float[] gathered = new float[STRETCH * stride()];
    float[] part = new float[stride() * stride()];
    for (int first = 0; first < factors.length / rank; first += STRETCH) {
      int count = Math.min(STRETCH, factors.length / rank - first);
      for (int i = 0; i < count; i++) {
        System.arraycopy(factors, (first + i) * rank, gathered, i * stride(), rank);
      }
      addSquares(gathered, count, part, sums);
    }
    return sums;
  }

  /** With no bounds on the factors, and on a device where that pays. */
  public float[] solve(
      Ratings ratings,
      float[] partners,
      double[] squares,
      Offloader offloader,
      Predicate<Device> check) {
    int members = ratings.ids().length;
    double each = (double) ratings.values().length / Math.max(1, members);
    Offloader.Costs costs =
        new Offloader.Costs(
            rank * (each * (1 + rank / 25.0) + rank * (1 + rank / 6.0)),
            (long) (8 * each) + 8L * rank * (rank + 2),
            4L * rank,
            4L * partners.length);
    DenseWork.Rated rated =
        new DenseWork.Rated(ratings.starts(), ratings.partners(), ratings.values());
    DenseWork.Partners fixed = new DenseWork.Partners(rank, partners, squares, penalty, alpha);
    return offloader
        .attempt(
            members,
            members,
            costs,
            check,
            (work, first, end) -> work.dense().solve(rated, first, end, fixed))
        .map(parts -> joined(parts, members))
        .orElseGet(() -> solve(ratings, partners, squares, this::solveFreely));
  }

  /** On the CPU. */
  public float[] solve(Ratings ratings, float[] partners, double[] squares, Solver solver) {
    float[] factors = new float[Math.multiplyExact(ratings.ids().length, rank)];
    float[] gathered = new float[STRETCH * stride()];
    float[] part = new float[stride() * stride()];
    double[] matrix = new double[rank * rank];
    for (int row = 0; row < ratings.ids().length; row++) {
      double[] vector = new double[rank];
      Arrays.fill(matrix, 0);
      System.arraycopy(squares, 0, matrix, 0, squares.length);
      int counted = 0;
      for (int first = ratings.starts()[row], end = ratings.starts()[row + 1];
          first < end;
          first += STRETCH) {
        int count = Math.min(STRETCH, end - first);
        counted += gather(ratings, first, count, partners, gathered, vector);
        addSquares(gathered, count, part, matrix);
      }
      for (int i = 0; i < rank; i++) {
        matrix[i * (rank + 1)] += penalty * counted;
      }
      double[] solution = solver.solve(matrix, vector);
      for (int i = 0; i < rank; i++) {
        factors[row * rank + i] = (float) solution[i];
      }
    }
    return factors;
  }

  private double[] solveFreely(double[] matrix, double[] vector) {
    if (!Cholesky.factor(matrix, rank, 0)) {
      throw new IllegalStateException("A factor's equations are singular. Raise regParam.");
    }
    Cholesky.solve(matrix, vector);
    return vector;
  }

  private float[] joined(List<float[]> parts, int members) {
    FloatBuffer all = FloatBuffer.allocate(Math.multiplyExact(members, rank));
    parts.forEach(all::put);
    return all.array();
  }

  /**
   * Copies partners' factors, times the roots of their confidences. Gives how many ratings count
   * for the penalty.
   */
  private int gather(
      Ratings ratings, int first, int count, float[] partners, float[] gathered, double[] vector) {
    float[] targets = Arrays.copyOfRange(ratings.values(), first, first + count);
    int counted = 0;
    for (int i = 0; i < count; i++) {
      System.arraycopy(
          partners, ratings.partners()[first + i] * rank, gathered, i * stride(), rank);
      counted += !implicit || targets[i] > 0 ? 1 : 0;
      targets[i] = !implicit ? targets[i] : targets[i] > 0 ? (float) (1 + alpha * targets[i]) : 0;
    }
    float[] sums = new float[rank];
    Instances.ALGEBRA.sgemv("N", rank, count, 1, gathered, stride(), targets, 1, 0, sums, 1);
    Arrays.setAll(vector, i -> vector[i] + sums[i]);
    for (int i = 0; implicit && i < count; i++) {
      Instances.ALGEBRA.sscal(
          rank,
          (float) Math.sqrt(alpha * Math.abs(ratings.values()[first + i])),
          gathered,
          i * stride(),
          1);
    }
    return counted;
  }

  private void addSquares(float[] gathered, int count, float[] part, double[] sums) {
    int stride = stride();
    DenseKernels.FASTEST.square(gathered, count, stride, part);
    for (int row = 0; row < rank; row++) {
      for (int column = 0; column < rank; column++) {
        sums[row * rank + column] += part[row * stride + column];
      }
    }
  }

  /** Gathered factors are filled up with zeros to whole vectors. */
  private int stride() {
    return rank + Math.floorMod(-rank, DenseKernels.WIDEST_VECTOR);
  }
}
