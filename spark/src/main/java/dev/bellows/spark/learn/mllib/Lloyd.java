package dev.bellows.spark.learn.mllib;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.kmeans.Assignment;
import dev.bellows.learn.kmeans.Centres;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.learn.input.InstanceSet;
import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Lloyd's steps, a job each. For the cosine, rows and centres have length 1, and a cost is half the
 * squared distance.
 */
public record Lloyd(InstanceSet<?> set, boolean cosine, Devices devices) {
  /** The cost is that of the centres before the last step, as MLlib reports it. */
  public record Result(Points centres, double cost, int steps) {}

  public Result run(Points start, int mostSteps, double tolerance) {
    Points points = start;
    double[] drifts = {};
    for (int step = 0; ; step++) {
      Centres centres = Centres.of(points, 0, step, drifts);
      Points before = points;
      Points moved = move(points, centres);
      drifts =
          IntStream.range(0, moved.count())
              .mapToDouble(centre -> Math.sqrt(squaredDistance(before, centre, moved, centre)))
              .toArray();
      double farthest = Arrays.stream(drifts).max().orElseThrow();
      if (step + 1 == mostSteps || (cosine ? farthest * farthest / 2 : farthest) <= tolerance) {
        return new Result(moved, cost(before, centres) / (cosine ? 2 : 1), step + 1);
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
  private Points move(Points points, Centres centres) {
    int width = points.width();
    int firstWeight = points.values().length;
    double[] sums =
        sum(
            centres,
            firstWeight + points.count(),
            (block, nearest, own) -> {
              for (int row = 0; row < nearest.length; row++) {
                Instances.ALGEBRA.daxpy(
                    width,
                    block.weights()[row],
                    block.values(),
                    row * width,
                    1,
                    own,
                    nearest[row] * width,
                    1);
                own[firstWeight + nearest[row]] += block.weights()[row];
              }
            });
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

  private double cost(Points points, Centres centres) {
    try (Shared<Points> shared = Shared.of(set.context(), points)) {
      return sum(
          centres,
          1,
          (block, nearest, own) -> {
            Points rows = new Points(block.width(), block.values());
            Points all = shared.get();
            for (int row = 0; row < nearest.length; row++) {
              own[0] += block.weights()[row] * squaredDistance(rows, row, all, nearest[row]);
            }
          })[0];
    }
  }

  private interface Adder extends Serializable {
    void add(Instances block, int[] nearest, double[] sums);
  }

  private double[] sum(Centres centres, int length, Adder adder) {
    Devices placement = devices;
    try (Shared<Centres> shared = Shared.of(set.context(), centres)) {
      return set.sum(
          length,
          (blocks, scope) -> {
            Offloader offloader = placement.open();
            double[] sums = new double[length];
            for (Instances block : blocks) {
              adder.add(block, Assignment.toStep(block, shared.get(), offloader).nearest, sums);
            }
            return sums;
          });
    }
  }

  private static double squaredDistance(Points ones, int one, Points others, int other) {
    return Distance.SQEUCLIDEAN.cost(
        ones.values(), one * ones.width(), others.values(), other * ones.width(), ones.width());
  }
}
