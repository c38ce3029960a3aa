package dev.bellows.learn.hdbscan;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.Nearest;
import dev.bellows.learn.neighbors.Points;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Against brute force, on points with ties and copies, near the origin and far from it. */
class ExactnessTest {
  private static final int ROWS = 700;

  static Stream<Arguments> cases() {
    return Stream.of(Distance.EUCLIDEAN, Distance.MANHATTAN, Distance.INNER_PRODUCT)
        .flatMap(
            distance ->
                IntStream.of(1, 2, 5, 40)
                    .boxed()
                    .flatMap(
                        width ->
                            Stream.of("grid", "copies", "far", "scales")
                                .map(shape -> Arguments.of(distance, width, shape))));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void neighborsAreBruteForces(Distance distance, int width, String shape) {
    Points items = points(shape, width, ROWS, 1);
    Points queries = points(shape, width, 150, 2);
    queries.values()[0] = 1e100;
    long[] ids = new SplittableRandom(3).longs(ROWS).toArray();
    for (int count : new int[] {1, 7, 130}) {
      Nearest nearest = new Nearest(queries.count(), count);
      for (int[] shard : new int[][] {{0, 5}, {5, ROWS}}) {
        Index index =
            new Index(
                distance,
                items.range(shard[0], shard[1]),
                Arrays.copyOfRange(ids, shard[0], shard[1]),
                new int[shard[1] - shard[0]]);
        nearest.search(index, queries, Offloader.NONE, device -> false);
      }
      nearest.sorted();
      IntStream.range(0, queries.count())
          .forEach(
              query -> {
                double[] costs =
                    IntStream.range(0, ROWS)
                        .mapToDouble(item -> cost(distance, queries, query, items, item))
                        .toArray();
                assertThat(
                        IntStream.range(0, count)
                            .mapToLong(rank -> nearest.id(query, rank))
                            .toArray())
                    .isEqualTo(
                        IntStream.range(0, ROWS)
                            .boxed()
                            .sorted(
                                Comparator.<Integer>comparingDouble(item -> costs[item])
                                    .thenComparing(item -> ids[item]))
                            .limit(count)
                            .mapToLong(item -> ids[item])
                            .toArray());
              });
    }
  }

  @ParameterizedTest
  @MethodSource("cases")
  void theTreeIsPrimsAndOrderMakesNoDifference(Distance given, int width, String shape) {
    Distance distance = given == Distance.INNER_PRODUCT ? Distance.SQEUCLIDEAN : given;
    double alpha = given == Distance.INNER_PRODUCT ? 1.7 : 1;
    Points points = points(shape, width, ROWS, 4);
    Density density = fit(distance, points, 6, alpha);
    // Each copy hangs from its point at the core distance.
    DoubleStream copies =
        IntStream.range(0, density.counts().length)
            .boxed()
            .flatMapToDouble(
                point ->
                    DoubleStream.generate(() -> density.cores()[point])
                        .limit(density.counts()[point] - 1L));
    assertThat(
            DoubleStream.concat(copies, Arrays.stream(density.tree().weights())).sorted().toArray())
        .isEqualTo(prim(distance, points, 6, 1 / alpha));
    int[] reversed = IntStream.range(0, ROWS).map(row -> ROWS - 1 - row).toArray();
    Placer.Placed placed = place(density, points, alpha);
    assertThat(place(fit(distance, points.select(reversed, 0, ROWS), 6, alpha), points, alpha))
        .usingRecursiveComparison()
        .isEqualTo(placed);
    assertThat(
            DoubleStream.concat(
                Arrays.stream(placed.probabilities()), Arrays.stream(placed.outlierScores())))
        .allMatch(value -> value >= 0 && value <= 1);
  }

  private static Placer.Placed place(Density density, Points points, double alpha) {
    return new Placer(
            density,
            Labelling.of(new CondensedTree(density, 8), new Selection(8, false, 0, 0, false)),
            6,
            alpha)
        .place(points, Offloader.NONE);
  }

  private static Density fit(Distance distance, Points points, int samples, double alpha) {
    Density.Indexed indexed = Density.Indexed.of(distance, Distinct.of(points));
    return Density.fit(
        indexed, samples, alpha, new LocalSearches(indexed, Offloader.NONE, device -> false));
  }

  private static double[] prim(Distance distance, Points points, int samples, double factor) {
    double[] cores =
        IntStream.range(0, ROWS)
            .mapToDouble(
                row ->
                    IntStream.range(0, ROWS)
                        .mapToDouble(other -> cost(distance, points, row, points, other))
                        .sorted()
                        .toArray()[samples - 1])
            .toArray();
    double[] lightest = new double[ROWS];
    Arrays.fill(lightest, Double.POSITIVE_INFINITY);
    List<Integer> left =
        IntStream.range(1, ROWS).boxed().collect(Collectors.toCollection(ArrayList::new));
    for (int last = 0; !left.isEmpty(); left.remove((Integer) last)) {
      for (int other : left) {
        lightest[other] =
            Math.min(
                lightest[other],
                Math.max(
                    factor * cost(distance, points, last, points, other),
                    Math.max(cores[last], cores[other])));
      }
      last = Collections.min(left, Comparator.comparingDouble(other -> lightest[other]));
    }
    return Arrays.stream(lightest, 1, ROWS).sorted().toArray();
  }

  private static double cost(Distance distance, Points ones, int one, Points others, int other) {
    double sum = 0;
    for (int i = 0; i < ones.width(); i++) {
      double left = ones.values()[one * ones.width() + i];
      double right = others.values()[other * ones.width() + i];
      sum +=
          distance == Distance.MANHATTAN
              ? Math.abs(left - right)
              : distance == Distance.INNER_PRODUCT
                  ? -left * right
                  : (left - right) * (left - right);
    }
    return sum + 0.0;
  }

  private static Points points(String shape, int width, int rows, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] values = new double[rows * width];
    for (int row = 0; row < rows; row++) {
      int blob = random.nextInt(4);
      for (int at = row * width; at < (row + 1) * width; at++) {
        values[at] =
            switch (shape) {
              case "grid" -> random.nextInt(width > 2 ? 3 : 30);
              case "copies" -> blob < 3 ? blob : random.nextGaussian();
              case "far" -> 1e9 * blob + random.nextGaussian();
              default -> random.nextGaussian() * Math.pow(1e-12, blob);
            };
      }
    }
    return new Points(width, values);
  }
}
