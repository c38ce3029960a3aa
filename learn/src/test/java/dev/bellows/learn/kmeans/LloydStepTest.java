package dev.bellows.learn.kmeans;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Points;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LloydStepTest {
  private static final int ROWS = 700;

  /**
   * The rows lie in blobs, on a grid that makes ties. Weights that are all different show which
   * rows each centre got.
   */
  @ParameterizedTest
  @CsvSource({
    "1, 3, 1, 0",
    "2, 600, 1, 0",
    "3, 1, 1, 0",
    "9, 40, 1, 0",
    "33, 70, 1, 1e7",
    "5, 30, 1e-130, 0",
    "5, 30, 1e130, 0",
    "9, 520, 1, 0"
  })
  void boundsAndFloatsChangeNoAssignment(int width, int count, double scale, double offset) {
    SplittableRandom random = new SplittableRandom(width);
    double[] values =
        IntStream.range(0, ROWS * width)
            .mapToDouble(at -> scale * (offset + random.nextInt(4) + 40.0 * (at / width % 7)))
            .toArray();
    values[values.length - 1] *= 1e15;
    Instances block =
        new Instances(
            width,
            values,
            new int[0],
            new int[0],
            new double[ROWS],
            random.doubles(ROWS).toArray());
    Pile pile =
        new Pile.Source(ROWS, Offloader.NONE, device -> false)
            .pile(List.of(block).iterator())
            .iterator()
            .next();
    Points centres = block.points().range(0, count);
    double[] drifts = {};
    for (int step = 0; step < 8; step++) {
      double[] sums = new double[count * (width + 1)];
      new LloydStep(new Centres(centres), step, drifts).addSums(pile, sums);
      assertThat(Arrays.copyOfRange(sums, count * width, sums.length))
          .containsExactly(weightsByBruteForce(block, centres));
      Points before = centres;
      double reach = scale / (1 << (2 * step));
      Points moved =
          new Points(
              width,
              Arrays.stream(before.values())
                  .map(value -> value + reach * random.nextInt(-1, 2))
                  .toArray());
      drifts =
          IntStream.range(0, count)
              .mapToDouble(centre -> Math.sqrt(before.squaredDistance(centre, moved, centre)))
              .toArray();
      centres = moved;
    }
  }

  @Test
  void onlyTiesAndWildValuesAreUnclear() {
    Centres centres = new Centres(new Points(1, new double[] {0, 2, 10}));
    assertThat(
            centres.clearlyNearest(
                new Points(
                    1, new double[] {-5, 1, 1.1, 7, Double.NaN, 1e300, Double.NEGATIVE_INFINITY})))
        .containsExactly(0, -1, 1, 2, -1, -1, -1);
  }

  private static double[] weightsByBruteForce(Instances block, Points centres) {
    double[] weights = new double[centres.count()];
    for (int row = 0; row < block.rows(); row++) {
      int best = 0;
      for (int centre = 1; centre < weights.length; centre++) {
        best =
            block.points().squaredDistance(row, centres, centre)
                    < block.points().squaredDistance(row, centres, best)
                ? centre
                : best;
      }
      weights[best] += block.weights()[row];
    }
    return weights;
  }
}
