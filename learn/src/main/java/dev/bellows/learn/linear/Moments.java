package dev.bellows.learn.linear;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Each feature's weighted mean and spread. Listed values are summed as offsets from the feature's
 * first one in a block, and then merged, so neither a large mean nor a constant loses digits.
 */
public final class Moments implements Serializable {
  private static final long serialVersionUID = 1;

  private double weight;
  private double squaredWeights;

  // Of each feature's listed values.
  private final double[] weights;
  private final double[] means;
  private final double[] squares;
  private final long[] counts;

  private long rows;

  public Moments(int width) {
    weights = new double[width];
    means = new double[width];
    squares = new double[width];
    counts = new long[width];
  }

  public void add(Instances block) {
    double total = 0;
    int count = 0;
    for (double own : block.weights()) {
      total += own;
      squaredWeights += own * own;
      count += own > 0 ? 1 : 0;
    }
    rows += count;
    weight += total;
    if (!block.isDense()) {
      addSparse(block);
    } else if (count > 0) {
      addDense(block, total, count);
    }
  }

  public Moments merge(Moments other) {
    weight += other.weight;
    squaredWeights += other.squaredWeights;
    rows += other.rows;
    for (int feature = 0; feature < means.length; feature++) {
      merge(
          feature,
          other.weights[feature],
          other.means[feature],
          other.squares[feature],
          other.counts[feature]);
    }
    return this;
  }

  public double weight() {
    return weight;
  }

  public double mean(int feature) {
    return means[feature] * shareListed(feature);
  }

  /** Unbiased, with weights as reliabilities, as MLlib has it. */
  public double deviation(int feature) {
    double share = shareListed(feature);
    double freedom = weight - squaredWeights / weight;
    return freedom > 0
        ? Math.sqrt(
            Math.max(
                0,
                (squares[feature] + means[feature] * means[feature] * weight * share * (1 - share))
                    / freedom))
        : 0;
  }

  private double shareListed(int feature) {
    return counts[feature] == rows ? 1 : weights[feature] / weight;
  }

  private void addSparse(Instances block) {
    for (int row = 0; row < block.rows(); row++) {
      for (int at = block.starts()[row]; at < block.starts()[row + 1]; at++) {
        merge(block.indexes()[at], block.weights()[row], block.values()[at], 0, 1);
      }
    }
  }

  private void addDense(Instances block, double total, int count) {
    int width = means.length;
    int first =
        IntStream.range(0, block.rows())
            .filter(row -> block.weights()[row] > 0)
            .findFirst()
            .orElseThrow();
    double[] origin = Arrays.copyOfRange(block.values(), first * width, (first + 1) * width);
    double[] row = new double[width];
    double[] sums = new double[width];
    double[] sumsOfSquares = new double[width];
    for (int i = first; i < block.rows(); i++) {
      System.arraycopy(block.values(), i * width, row, 0, width);
      addOffsets(row, origin, block.weights()[i], sums, sumsOfSquares);
    }
    for (int feature = 0; feature < width; feature++) {
      double offset = sums[feature] / total;
      merge(
          feature,
          total,
          origin[feature] + offset,
          sumsOfSquares[feature] - offset * sums[feature],
          count);
    }
  }

  private static void addOffsets(
      double[] row, double[] origin, double weight, double[] sums, double[] squares) {
    for (int i = 0; i < row.length; i++) {
      double offset = row[i] - origin[i];
      sums[i] += weight * offset;
      squares[i] += weight * offset * offset;
    }
  }

  private void merge(int feature, double added, double mean, double square, long count) {
    if (added > 0) {
      double share = added / (weights[feature] + added);
      double difference = mean - means[feature];
      squares[feature] += square + difference * difference * weights[feature] * share;
      means[feature] += difference * share;
      weights[feature] += added;
      counts[feature] += count;
    }
  }
}
