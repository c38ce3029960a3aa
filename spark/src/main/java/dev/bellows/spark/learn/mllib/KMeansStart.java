package dev.bellows.spark.learn.mllib;

import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.kmeans.Centres;
import dev.bellows.learn.kmeans.Closest;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.input.InstanceSet;
import java.io.Serializable;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.mllib.clustering.LocalKMeans;
import org.apache.spark.mllib.clustering.VectorWithNorm;
import org.apache.spark.util.random.XORShiftRandom;

/**
 * The first centres. Each draw is the one that MLlib makes, from the same generator in the same
 * order.
 */
public record KMeansStart(InstanceSet<?> set, boolean cosine, int count, int seed) {
  private static final int LOCAL_STEPS = 30;
  private static final int PARTITION_SHIFT = 40;

  public Points random() {
    return measured(sample(count).stream().distinct().toList());
  }

  /** k-means||. */
  public Points parallel(int steps) {
    List<DoubleBuffer> drawn = new ArrayList<>(sample(1));
    List<Centres> draws = new ArrayList<>(List.of(new Centres(measured(drawn))));
    for (int step = 0; step < steps; step++) {
      List<DoubleBuffer> more = draw(List.copyOf(draws), step);
      if (!more.isEmpty()) {
        draws.add(new Centres(measured(more)));
        drawn.addAll(more);
      }
    }
    Map<DoubleBuffer, Double> weights = new LinkedHashMap<>();
    double[] nearest =
        sum(
            List.copyOf(draws),
            drawn.size(),
            (closest, counts) ->
                Arrays.stream(closest.nearest).forEach(centre -> counts[centre]++));
    IntStream.range(0, drawn.size())
        .forEach(i -> weights.merge(drawn.get(i), nearest[i], Double::sum));
    if (weights.size() <= count) {
      return measured(List.copyOf(weights.keySet()));
    }
    VectorWithNorm[] candidates =
        weights.keySet().stream()
            .map(point -> new VectorWithNorm(point.array()))
            .toArray(VectorWithNorm[]::new);
    VectorWithNorm[] chosen =
        LocalKMeans.kMeansPlusPlus(
            0,
            candidates,
            weights.values().stream().mapToDouble(weight -> weight).toArray(),
            count,
            LOCAL_STEPS);
    return measured(
        Arrays.stream(chosen).map(centre -> DoubleBuffer.wrap(centre.vector().toArray())).toList());
  }

  /** Takes each row with a chance in proportion to its cost. */
  private List<DoubleBuffer> draw(List<Centres> draws, int step) {
    Sampler sampler = new Sampler(seed ^ (step << 16), count, cosine);
    double total =
        sum(draws, 1, (closest, sums) -> sums[0] += Arrays.stream(closest.costs).sum())[0];
    try (Shared<List<Centres>> shared = Shared.of(set.context(), draws)) {
      return wrap(
          set.ask(
              (piles, scope) -> sampler.take(piles, scope.partitionIndex(), shared.get(), total)));
    }
  }

  private record Sampler(int seed, int count, boolean cosine) implements Serializable {
    double[][] take(Iterable<Pile> piles, int partition, List<Centres> draws, double total) {
      XORShiftRandom random = new XORShiftRandom(seed ^ partition);
      List<double[]> taken = new ArrayList<>();
      for (Pile pile : piles) {
        Iterator<Closest> closest = Closest.of(pile, draws).iterator();
        for (Instances block : pile.blocks) {
          double[] costs = closest.next().costs;
          for (int row = 0; row < costs.length; row++) {
            if (random.nextDouble() < 2.0 * costs[row] * count / total) {
              taken.add(original(block, row, cosine));
            }
          }
        }
      }
      return taken.toArray(double[][]::new);
    }
  }

  private interface Adder extends Serializable {
    void add(Closest closest, double[] sums);
  }

  private double[] sum(List<Centres> draws, int length, Adder adder) {
    try (Shared<List<Centres>> shared = Shared.of(set.context(), draws)) {
      return set.sum(
          length,
          (piles, scope) -> {
            double[] sums = new double[length];
            piles.forEach(
                pile ->
                    Closest.of(pile, shared.get()).forEach(closest -> adder.add(closest, sums)));
            return sums;
          });
    }
  }

  /** Spark samples the rows' places, which lie in partitions of the same sizes. */
  private List<DoubleBuffer> sample(int size) {
    List<Long> rows = set.rows;
    List<Long> places =
        JavaSparkContext.fromSparkContext(set.context())
            .parallelize(IntStream.range(0, rows.size()).boxed().toList(), rows.size())
            .flatMap(
                partition ->
                    LongStream.range(0, rows.get(partition))
                        .map(row -> (long) partition << PARTITION_SHIFT | row)
                        .iterator())
            .takeSample(false, size, seed);
    long[] wanted = places.stream().mapToLong(place -> place).sorted().toArray();
    boolean scaled = cosine;
    List<DoubleBuffer> found =
        wrap(set.ask((piles, scope) -> rowsAt(piles, scope.partitionIndex(), wanted, scaled)));
    if (found.size() != wanted.length) {
      throw new BadInputException("The rows came out differently when they were computed again.");
    }
    return places.stream().map(place -> found.get(Arrays.binarySearch(wanted, place))).toList();
  }

  private static double[][] rowsAt(
      Iterable<Pile> piles, int partition, long[] places, boolean scaled) {
    List<double[]> rows = new ArrayList<>();
    long place = (long) partition << PARTITION_SHIFT;
    for (Pile pile : piles) {
      for (Instances block : pile.blocks) {
        for (int row = 0; row < block.rows(); row++) {
          if (Arrays.binarySearch(places, place++) >= 0) {
            rows.add(original(block, row, scaled));
          }
        }
      }
    }
    return rows.toArray(double[][]::new);
  }

  private static double[] original(Instances block, int row, boolean scaled) {
    double length = scaled ? block.labels()[row] : 1;
    return Arrays.stream(block.values(), row * block.width(), (row + 1) * block.width())
        .map(value -> value * length)
        .toArray();
  }

  private static List<DoubleBuffer> wrap(List<double[][]> parts) {
    return parts.stream().flatMap(Arrays::stream).map(DoubleBuffer::wrap).toList();
  }

  /** As the rows are held. */
  private Points measured(List<DoubleBuffer> points) {
    Points all =
        new Points(
            set.width,
            points.stream().flatMapToDouble(point -> Arrays.stream(point.array())).toArray());
    for (int centre = 0; cosine && centre < all.count(); centre++) {
      Lloyd.normalise(all, centre);
    }
    return all;
  }
}
