package dev.bellows.bench.gpu;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Distance;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The kernels of exact searches, with a batch of queries among random points of 64 features. */
record NeighborFamilies(int points) {
  static final int SHARE_OF_ROWS = 300;

  private static final int WIDTH = 64;

  List<Family> all() {
    return List.of(
        over(
            "Neighbours: 10 nearest of " + points,
            (work, cloud) -> {
              double[] queries = Arrays.copyOf(cloud.values(), queries() * WIDTH);
              return () -> work.neighbors().nearest(cloud, queries, Math.min(10, points));
            }),
        over(
            "HDBSCAN: lightest edges to " + points,
            (work, cloud) -> {
              NeighborWork.Graph graph =
                  new NeighborWork.Graph(
                      new double[points], IntStream.range(0, points).toArray(), 1);
              return () ->
                  work.neighbors()
                      .lightestEdges(cloud, graph, IntStream.range(0, queries()).toArray());
            }));
  }

  private int queries() {
    return Math.min(points, Batch.MAX_ROWS);
  }

  private Family over(String name, BiFunction<Work, NeighborWork.Cloud, Runnable> search) {
    return new Family(
        name,
        work -> {
          double[] values = new SplittableRandom(1).doubles((long) points * WIDTH).toArray();
          NeighborWork.Cloud cloud =
              new NeighborWork.Cloud(
                  Distance.EUCLIDEAN, WIDTH, values, LongStream.range(0, points).toArray());
          return new Family.Trial(
              new Table(List.of(), queries()), 8L * values.length, search.apply(work, cloud));
        });
  }
}
