package dev.bellows.learn.linear;

import java.io.Serializable;
import java.util.Arrays;

/**
 * The log loss of a linear model, summed over rows. One set of coefficients stands for two classes.
 *
 * @param coefficients set after set
 */
@SuppressWarnings("ArrayRecordComponent")
public record LogisticLoss(double[] coefficients, double[] intercepts) implements Serializable {
  /** For [the gradient by the coefficients][by the intercepts][the loss]. */
  public double[] newSums() {
    return new double[coefficients.length + intercepts.length + 1];
  }

  public void add(Pile pile, double[] sums) {
    double cpuNanos = 0.5 * pile.width() + intercepts.length * (20 + 0.2 * pile.width());
    pile.onDevice(
            cpuNanos,
            intercepts.length + 1L,
            2L * sums.length,
            (work, rows) -> work.logLoss(rows, coefficients, intercepts))
        .ifPresentOrElse(
            parts -> parts.forEach(part -> Instances.add(sums, part)),
            () -> pile.blocks.forEach(block -> add(block, sums)));
  }

  private void add(Instances block, double[] sums) {
    int rows = block.rows();
    double[] margins = new double[Math.multiplyExact(rows, intercepts.length)];
    for (int set = 0; set < intercepts.length; set++) {
      Arrays.fill(margins, set * rows, (set + 1) * rows, intercepts[set]);
      block.addProducts(coefficients, set * block.width(), margins, set * rows);
    }
    sums[sums.length - 1] +=
        intercepts.length == 1 ? toSlopesOfTwo(block, margins) : toSlopes(block, margins);
    for (int set = 0; set < intercepts.length; set++) {
      block.addRows(margins, set * rows, sums, set * block.width());
      double total = 0;
      for (int row = 0; row < rows; row++) {
        total += margins[set * rows + row];
      }
      sums[coefficients.length + set] += total;
    }
  }

  /** Replaces each margin with the loss's slope there, and gives the loss. */
  private static double toSlopesOfTwo(Instances block, double[] margins) {
    double loss = 0;
    for (int row = 0; row < margins.length; row++) {
      double sign = 1 - 2 * block.labels()[row];
      double against = sign * margins[row];
      double odds = Math.exp(-Math.abs(against));
      double weight = block.weights()[row];
      loss += weight * (Math.max(against, 0) + (odds < 1e-8 ? odds : Math.log(1 + odds)));
      margins[row] = weight * sign * (against > 0 ? 1 : odds) / (1 + odds);
    }
    return loss;
  }

  private static double toSlopes(Instances block, double[] margins) {
    int rows = block.rows();
    double loss = 0;
    for (int row = 0; row < rows; row++) {
      int own = ((int) block.labels()[row]) * rows + row;
      double greatest = Double.NEGATIVE_INFINITY;
      for (int at = row; at < margins.length; at += rows) {
        greatest = Math.max(greatest, margins[at]);
      }
      double shortfall = greatest - margins[own];
      double sum = 0;
      for (int at = row; at < margins.length; at += rows) {
        margins[at] = Math.exp(margins[at] - greatest);
        sum += margins[at];
      }
      double weight = block.weights()[row];
      for (int at = row; at < margins.length; at += rows) {
        margins[at] *= weight / sum;
      }
      margins[own] -= weight;
      loss += weight * (shortfall + Math.log(sum));
    }
    return loss;
  }
}
