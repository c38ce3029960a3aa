package dev.bellows.learn.linear;

import dev.bellows.kernel.device.DenseWork;
import java.io.Serializable;
import java.nio.DoubleBuffer;
import java.util.Arrays;

/**
 * The weighted covariance of dense rows, in one pass: each block about its own mean, and then
 * merged.
 */
public final class Covariance implements Serializable {
  private static final long serialVersionUID = 1;

  /** With one more than the rows' features, the last is their label. */
  public final int width;

  public final double[] means;

  private final double[] products;
  private double weight;
  private double squaredWeights;

  public Covariance(int width) {
    this.width = width;
    means = new double[width];
    products = new double[width * width];
  }

  public void add(Pile pile) {
    pile.onDevice(width * (2 + width / 20.0), 0, products.length, this::scatterOf)
        .ifPresentOrElse(parts -> parts.forEach(this::merge), () -> pile.blocks.forEach(this::add));
  }

  private Covariance scatterOf(DenseWork work, DenseWork.Rows rows) {
    Covariance part = new Covariance(width);
    part.weight = rows.weights().stream().mapToDouble(part::weigh).sum();
    if (part.weight > 0) {
      DoubleBuffer.wrap(work.scatter(rows, width)).get(part.means).get(part.products);
    }
    return part;
  }

  /** Gives the weights' sum, and notes their squares. */
  private double weigh(DoubleBuffer weights) {
    double total = 0;
    for (int row = 0; row < weights.limit(); row++) {
      total += weights.get(row);
      squaredWeights += weights.get(row) * weights.get(row);
    }
    return total;
  }

  private void add(Instances block) {
    double total = weigh(DoubleBuffer.wrap(block.weights()));
    if (total == 0) {
      return;
    }
    double[] rows = new double[block.rows() * width];
    for (int row = 0; row < block.rows(); row++) {
      rows[(row + 1) * width - 1] = block.labels()[row];
      System.arraycopy(block.values(), row * block.width(), rows, row * width, block.width());
    }
    double[] own = centre(rows, block.weights(), total);
    Instances.ALGEBRA.dgemm(
        "N", "T", width, width, block.rows(), 1, rows, width, rows, width, 1, products, width);
    shift(own, total);
  }

  public Covariance merge(Covariance other) {
    if (other.weight > 0) {
      Instances.add(products, other.products);
      squaredWeights += other.squaredWeights;
      shift(other.means, other.weight);
    }
    return this;
  }

  public double weight() {
    return weight;
  }

  /** What the population's figures are multiplied by to be unbiased. Not finite for one row. */
  public double correction() {
    return weight / (weight - squaredWeights / weight);
  }

  /** Of the population. */
  public double[] matrix() {
    return Arrays.stream(products).map(product -> product / weight).toArray();
  }

  /** Gives the means. Going by way of the first row leaves a constant exactly zero. */
  private double[] centre(double[] rows, double[] weights, double total) {
    double[] origin = Arrays.copyOf(rows, width);
    double[] offsets = new double[width];
    for (int row = 0; row < weights.length; row++) {
      Instances.ALGEBRA.daxpy(width, -1, origin, 0, 1, rows, row * width, 1);
    }
    Instances.ALGEBRA.dgemv(
        "N", width, weights.length, 1 / total, rows, width, weights, 1, 0, offsets, 1);
    for (int row = 0; row < weights.length; row++) {
      Instances.ALGEBRA.daxpy(width, -1, offsets, 0, 1, rows, row * width, 1);
      Instances.ALGEBRA.dscal(width, Math.sqrt(weights[row]), rows, row * width, 1);
    }
    Instances.ALGEBRA.daxpy(width, 1, offsets, 1, origin, 1);
    return origin;
  }

  private void shift(double[] otherMeans, double otherWeight) {
    double share = otherWeight / (weight + otherWeight);
    double[] difference = new double[width];
    Arrays.setAll(difference, i -> otherMeans[i] - means[i]);
    Instances.ALGEBRA.dger(
        width, width, weight * share, difference, 1, difference, 1, products, width);
    Instances.ALGEBRA.daxpy(width, share, difference, 1, means, 1);
    weight += otherWeight;
  }
}
