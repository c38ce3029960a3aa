package dev.bellows.spark.learn.mllib;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.kmeans.Centres;
import dev.bellows.learn.kmeans.LloydStep;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.input.InstanceSet;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Lloyd's steps, a job each. For the cosine, rows and centres have length 1, and a cost is half the
 * squared distance.
 */
public record Lloyd(InstanceSet<?> set, boolean cosine) {
  /** The cost is that of the centres before the last step, as MLlib reports it. */
  public record Result(Points centres, double cost, int steps) {}

  public Result run(Points start, int mostSteps, double tolerance) {
    Points points = start;
    double[] drifts = {};
    for (int step = 0; ; step++) {
      LloydStep pass = new LloydStep(new Centres(points), step, drifts);
      Points before = points;
      Points moved = move(points, pass);
      drifts =
          IntStream.range(0, moved.count())
              .mapToDouble(centre -> Math.sqrt(before.squaredDistance(centre, moved, centre)))
              .toArray();
      double farthest = Arrays.stream(drifts).max().orElseThrow();
      if (step + 1 == mostSteps || (cosine ? farthest * farthest / 2 : farthest) <= tolerance) {
        return new Result(moved, cost(pass) / (cosine ? 2 : 1), step + 1);
      }
      points = moved;
    }
  }

  static void normalise(Points points, int row) {
    double length =
        Instances.ALGEBRA.dnrm2(points.width(), points.values(), row * points.width(), 1);
    if (!(length > 0)) {
      throw new BadInputException("A centre has length zero.");
    }
    Instances.ALGEBRA.dscal(points.width(), 1 / length, points.values(), row * points.width(), 1);
  }

  /** A centre that has no weight stays where it is. */
  private Points move(Points points, LloydStep pass) {
    int width = points.width();
    int firstWeight = points.values().length;
    double[] sums = sum(pass, firstWeight + points.count(), LloydStep::addSums);
    Points moved = new Points(width, new double[firstWeight]);
    Arrays.setAll(
        moved.values(),
        at ->
            sums[firstWeight + at / width] > 0
                ? sums[at] / sums[firstWeight + at / width]
                : points.values()[at]);
    for (int centre = 0; cosine && centre < moved.count(); centre++) {
      normalise(moved, centre);
    }
    return moved;
  }

  private double cost(LloydStep pass) {
    return sum(pass, 1, (step, pile, sums) -> sums[0] += step.cost(pile))[0];
  }

  private interface Adder extends Serializable {
    void add(LloydStep step, Pile pile, double[] sums);
  }

  private double[] sum(LloydStep pass, int length, Adder adder) {
    try (Shared<LloydStep> shared = Shared.of(set.context(), pass)) {
      return set.sum(
          length,
          (piles, scope) -> {
            LloydStep step = shared.get();
            double[] sums = new double[length];
            piles.forEach(pile -> adder.add(step, pile, sums));
            return sums;
          });
    }
  }
}
