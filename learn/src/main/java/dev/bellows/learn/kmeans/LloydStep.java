package dev.bellows.learn.kmeans;

import dev.bellows.kernel.device.DenseWork;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Points;
import java.io.Serializable;
import java.nio.DoubleBuffer;

/**
 * One step's pass over the rows.
 *
 * @param drifts how far each centre has moved since the step before; empty for the first
 */
@SuppressWarnings("ArrayRecordComponent")
public record LloydStep(Centres centres, int number, double[] drifts) implements Serializable {
  private static final Memo<Known> MEMO = new Memo<>();

  private record Known(int step, Bounds bounds) {}

  /** To [the weighted sum of each centre's rows][the weight of each's]. */
  public void addSums(Pile pile, double[] sums) {
    centres
        .onDevice(pile, (work, rows) -> work.sumByCentre(rows, centres.cloud()))
        .ifPresentOrElse(
            parts -> parts.forEach(part -> Instances.add(sums, part)),
            () -> pile.blocks.forEach(block -> addSums(block, sums)));
  }

  /** The weighted sum of the squared distances. */
  public double cost(Pile pile) {
    return centres
        .onDevice(pile, this::cost)
        .orElseGet(() -> pile.blocks.stream().map(this::cost).toList())
        .stream()
        .mapToDouble(part -> part)
        .sum();
  }

  private void addSums(Instances block, double[] sums) {
    int[] nearest = assign(block);
    int width = block.width();
    int firstWeight = centres.points.values().length;
    for (int row = 0; row < nearest.length; row++) {
      double weight = block.weights()[row];
      Instances.ALGEBRA.daxpy(
          width, weight, block.values(), row * width, 1, sums, nearest[row] * width, 1);
      sums[firstWeight + nearest[row]] += weight;
    }
  }

  private double cost(Instances block) {
    int[] nearest = assign(block);
    Points rows = block.points();
    double sum = 0;
    for (int row = 0; row < nearest.length; row++) {
      sum += block.weights()[row] * rows.squaredDistance(row, centres.points, nearest[row]);
    }
    return sum;
  }

  private double cost(DenseWork work, DenseWork.Rows rows) {
    long[] found = work.nearest(rows, centres.cloud());
    double sum = 0;
    int row = 0;
    for (DoubleBuffer weights : rows.weights()) {
      for (int i = 0; i < weights.limit(); i++) {
        sum += weights.get(i) * Double.longBitsToDouble(found[2 * row++]);
      }
    }
    return sum;
  }

  /** A row is searched only if its centre may no longer be the nearest. */
  private int[] assign(Instances block) {
    Known known = MEMO.take(block).orElseGet(() -> new Known(-1, new Bounds(block.rows())));
    Bounds bounds = known.bounds;
    if (known.step != number) {
      boolean follows = known.step == number - 1 && drifts.length > 0;
      centres.search(
          block.points(), follows ? bounds.widen(drifts) : bounds.allRows(), bounds, follows);
    }
    MEMO.put(block, new Known(number, bounds));
    return bounds.nearest;
  }
}
