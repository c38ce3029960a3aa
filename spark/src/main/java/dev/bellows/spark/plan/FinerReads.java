package dev.bellows.spark.plan;

import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.Option;

/**
 * Undoes some of Spark's merging of shuffle partitions. Spark goes by bytes on disk, where our
 * blocks are several times smaller than in memory, and a task's hash table would far outgrow the
 * cache. Only stages that end in an exchange change, so results keep their number of partitions.
 */
final class FinerReads {
  private static final long BYTES_FOR_A_TASK = 8 << 20;

  private FinerReads() {}

  static SparkPlan apply(SparkPlan stage) {
    List<AQEShuffleReadExec> reads = Trees.collect(stage, AQEShuffleReadExec.class);
    if (!(stage instanceof Exchange)
        || reads.isEmpty()
        || !hashes(stage)
        || Placement.expectsGpus(stage)
        || !readsInStep(stage, reads)) {
      return stage;
    }
    List<Integer> borders = refine(borders(reads.get(0)), decodedSizes(reads));
    return borders.size() == borders(reads.get(0)).size() ? stage : withBorders(stage, borders);
  }

  private static boolean hashes(SparkPlan stage) {
    return stage.exists(
        node -> node instanceof HashAggregateExec || node instanceof ShuffledHashJoinExec);
  }

  /**
   * Whether all partitioned inputs are our shuffles, merged alike, so that all can change alike.
   */
  private static boolean readsInStep(SparkPlan stage, List<AQEShuffleReadExec> reads) {
    List<Integer> borders = borders(reads.get(0));
    long partitioned =
        stage.collectLeaves().count(leaf -> !(leaf instanceof BroadcastQueryStageExec));
    return !borders.isEmpty()
        && partitioned == reads.size()
        && reads.stream().allMatch(read -> mayChange(read) && borders(read).equals(borders))
        && reads.stream().map(read -> writtenSizes(read).length).distinct().count() == 1;
  }

  private static boolean mayChange(AQEShuffleReadExec read) {
    return read.child() instanceof ShuffleQueryStageExec stage
        && Support.isOurs(stage)
        && stage.shuffle().shuffleOrigin().equals(ENSURE_REQUIREMENTS$.MODULE$)
        && stage.mapStats().isDefined();
  }

  /** The start and the end of each run of partitions; empty for any other kind of read. */
  private static List<Integer> borders(AQEShuffleReadExec read) {
    List<Integer> borders = new ArrayList<>();
    for (ShufflePartitionSpec spec : Scala.list(read.partitionSpecs())) {
      if (!(spec instanceof CoalescedPartitionSpec run)
          || (!borders.isEmpty() && run.startReducerIndex() < borders.get(borders.size() - 1))) {
        return List.of();
      }
      borders.add(run.startReducerIndex());
      borders.add(run.endReducerIndex());
    }
    return borders;
  }

  private static double[] decodedSizes(List<AQEShuffleReadExec> reads) {
    double[] sizes = new double[writtenSizes(reads.get(0)).length];
    for (AQEShuffleReadExec read : reads) {
      long[] written = writtenSizes(read);
      double decoded =
          ((QueryStageExec) read.child()).getRuntimeStatistics().sizeInBytes().toDouble();
      double growth = decoded / Math.max(1, Arrays.stream(written).sum());
      for (int i = 0; i < sizes.length; i++) {
        sizes[i] += growth * written[i];
      }
    }
    return sizes;
  }

  private static long[] writtenSizes(AQEShuffleReadExec read) {
    return ((ShuffleQueryStageExec) read.child()).mapStats().get().bytesByPartitionId();
  }

  private static List<Integer> refine(List<Integer> borders, double[] sizes) {
    List<Integer> refined = new ArrayList<>();
    for (int i = 0; i < borders.size(); i += 2) {
      refined.add(borders.get(i));
      double bytes = 0;
      for (int partition = borders.get(i); partition < borders.get(i + 1); partition++) {
        if (bytes >= BYTES_FOR_A_TASK) {
          refined.addAll(List.of(partition, partition));
          bytes = 0;
        }
        bytes += sizes[partition];
      }
      refined.add(borders.get(i + 1));
    }
    return refined;
  }

  private static SparkPlan withBorders(SparkPlan plan, List<Integer> borders) {
    if (!(plan instanceof AQEShuffleReadExec read)) {
      return plan.mapChildren(child -> withBorders(child, borders));
    }
    long[] written = writtenSizes(read);
    List<ShufflePartitionSpec> specs = new ArrayList<>();
    for (int i = 0; i < borders.size(); i += 2) {
      long bytes = Arrays.stream(written, borders.get(i), borders.get(i + 1)).sum();
      specs.add(
          new CoalescedPartitionSpec(borders.get(i), borders.get(i + 1), Option.apply(bytes)));
    }
    SparkPlan finer = new AQEShuffleReadExec(read.child(), Scala.seq(specs));
    finer.copyTagsFrom(read);
    return finer;
  }
}
