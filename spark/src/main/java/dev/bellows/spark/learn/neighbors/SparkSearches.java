package dev.bellows.spark.learn.neighbors;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.learn.hdbscan.Density;
import dev.bellows.learn.hdbscan.LocalSearches;
import dev.bellows.learn.hdbscan.NeighborCheck;
import dev.bellows.learn.hdbscan.Searches;
import dev.bellows.learn.neighbors.LightestEdges;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Serial;
import dev.bellows.spark.interop.Shared;
import dev.bellows.spark.learn.call.Devices;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.LongStream;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.jspecify.annotations.Nullable;

/** HDBSCAN's searches as ordinary tasks, each over a stretch of the index's order. */
public final class SparkSearches implements Searches {
  /** So few points are fitted in one task, as jobs would cost more than searches. */
  private static final int FEW_POINTS = 4000;

  private static final int TASKS_FOR_A_SLOT = 2;
  private static final int LEAST_IN_A_TASK = 256;
  private static final int MOST_IN_A_TASK = 1 << 20;

  private final SparkContext context;
  private final Shared<Density.Indexed> points;
  private final int count;
  private final Devices devices;
  private @Nullable Shared<double[]> cores;

  /** Runs on an executor. */
  private interface Task<I, R> extends Serializable {
    R run(I input, TaskScope scope);
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Round(int[] components, int[] asking, double[] usefulWeights)
      implements Serializable {}

  private SparkSearches(
      SparkContext context, Shared<Density.Indexed> points, int count, Devices devices) {
    this.count = count;
    this.context = context;
    this.points = points;
    this.devices = devices;
  }

  public static Density fit(
      SparkContext context, Density.Indexed indexed, int samples, double alpha, Devices devices) {
    if (indexed.counts().length <= FEW_POINTS) {
      return run(
              context,
              List.of(indexed),
              (own, scope) ->
                  Density.fit(
                      own,
                      samples,
                      alpha,
                      new LocalSearches(own, devices.open(), NeighborCheck::trusts)))
          .get(0);
    }
    try (Shared<Density.Indexed> shared = Shared.of(context, indexed)) {
      return Density.fit(
          indexed,
          samples,
          alpha,
          new SparkSearches(context, shared, indexed.counts().length, devices));
    }
  }

  @Override
  public double[] coreCosts(int samples) {
    Shared<Density.Indexed> shared = points;
    Devices placement = devices;
    List<double[]> parts =
        run(
            context,
            stretches(count),
            (range, scope) ->
                Searches.coreCosts(
                    shared.get().index(),
                    shared.get().counts(),
                    samples,
                    range[0],
                    range[1],
                    placement.open(),
                    NeighborCheck::trusts,
                    scope::checkCancelled));
    double[] all = parts.stream().flatMapToDouble(Arrays::stream).toArray();
    cores = Shared.of(context, all);
    return all;
  }

  @Override
  public List<LightestEdges> lightestEdges(
      int[] components, double factor, int[] asking, double[] usefulWeights) {
    Shared<Density.Indexed> shared = points;
    Shared<double[]> sharedCores = Objects.requireNonNull(cores);
    Devices placement = devices;
    try (Shared<Round> sharedRound =
        Shared.of(context, new Round(components, asking, usefulWeights))) {
      return run(
          context,
          stretches(asking.length),
          (range, scope) -> {
            Round round = sharedRound.get();
            LightestEdges edges =
                new LightestEdges(
                    Arrays.copyOfRange(round.asking, range[0], range[1]),
                    Arrays.copyOfRange(round.usefulWeights, range[0], range[1]));
            NeighborWork.Graph graph =
                new NeighborWork.Graph(sharedCores.get(), round.components, factor);
            edges.search(
                shared.get().index(),
                graph,
                placement.open(),
                NeighborCheck::trusts,
                scope::checkCancelled);
            return edges;
          });
    }
  }

  private List<int[]> stretches(int size) {
    int tasks =
        Math.max(
            (size + MOST_IN_A_TASK - 1) / MOST_IN_A_TASK,
            Math.min(TASKS_FOR_A_SLOT * context.defaultParallelism(), size / LEAST_IN_A_TASK));
    return LongStream.range(0, tasks)
        .mapToObj(
            task -> new int[] {(int) (size * task / tasks), (int) (size * (task + 1) / tasks)})
        .toList();
  }

  private static <I, R extends Serializable> List<R> run(
      SparkContext context, List<I> inputs, Task<I, R> task) {
    if (inputs.isEmpty()) {
      return List.of();
    }
    RDD<byte[]> each =
        context.parallelize(
            Scala.seq(inputs.stream().map(Serial::write).toList()),
            inputs.size(),
            Scala.tag(byte[].class));
    return Pipeline.ask(each, (own, scope) -> task.run(Serial.<I>read(own.next()), scope));
  }
}
