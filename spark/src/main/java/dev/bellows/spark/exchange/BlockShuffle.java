package dev.bellows.spark.exchange;

import dev.bellows.engine.offload.BlockSink;
import dev.bellows.engine.offload.BlockSource;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.shuffle.BlockSplitter;
import dev.bellows.engine.shuffle.Partitioner;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.io.Serializable;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.CoalescedPartitionSpec;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.apache.spark.sql.execution.ShuffledRowRDD;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.execution.metric.SQLShuffleReadMetricsReporter;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.jdk.javaapi.CollectionConverters;

/** Sends blocks of columns through Spark's shuffle, under whichever manager is set. */
public final class BlockShuffle {
  static final String ROWS = "numOutputRows";
  static final String DATA_SIZE = "dataSize";

  /** Makes a task's partitioner. */
  interface Routing extends Serializable {
    Partitioner open(TaskScope scope);
  }

  /**
   * How rows are spread.
   *
   * @param keys the input's columns that the partitioner reads
   * @param routing absent for Spark's hash of the keys, which a device can do too
   * @param orderSensitive whether a row's partition depends on its place in the input
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Scheme(int partitions, int[] keys, @Nullable Routing routing, boolean orderSensitive)
      implements Serializable {
    static Scheme single() {
      return new Scheme(1, new int[0], null, false);
    }
  }

  private final Placement reading;
  private final List<Type> types;
  private final scala.collection.immutable.Map<String, SQLMetric> metrics;
  private final ShuffleDependency<Object, InternalRow, InternalRow> dependency;

  /** The input's first columns, of these types, are sent. */
  BlockShuffle(
      SparkPlan owner,
      Placement placement,
      RDD<Operator> input,
      List<Type> types,
      Scheme scheme,
      scala.collection.immutable.Map<String, SQLMetric> metrics) {
    reading = Placement.unmetered(owner);
    this.types = types;
    this.metrics = metrics;
    Splitting splitting =
        new Splitting(placement, types, scheme, metrics.apply(ROWS), metrics.apply(DATA_SIZE));
    dependency =
        new BlockDependency(
            Pipeline.transform(input, null, scheme.orderSensitive(), splitting),
            scheme.partitions(),
            RowChecksums.of(owner, types),
            metrics);
  }

  public static RDD<Operator> toOnePartition(
      SparkPlan owner, RDD<Operator> input, List<Type> types) {
    var metrics = Scala.map(createMetrics(input.context()));
    BlockShuffle shuffle =
        new BlockShuffle(owner, Placement.unmetered(owner), input, types, Scheme.single(), metrics);
    return shuffle.decode(shuffle.fetch(shuffle.split(1)), Operators.firstOrdinals(types.size()));
  }

  static Map<String, SQLMetric> createMetrics(SparkContext context) {
    Map<String, SQLMetric> metrics = new HashMap<>();
    metrics.put(ROWS, SQLMetrics.createMetric(context, "number of output rows"));
    metrics.put(DATA_SIZE, SQLMetrics.createSizeMetric(context, "data size", -1));
    metrics.putAll(
        CollectionConverters.asJava(
            SQLShuffleWriteMetricsReporter.createShuffleWriteMetrics(context)));
    metrics.putAll(
        CollectionConverters.asJava(
            SQLShuffleReadMetricsReporter.createShuffleReadMetrics(context)));
    return metrics;
  }

  ShuffleDependency<Object, InternalRow, InternalRow> dependency() {
    return dependency;
  }

  /** Covers all partitions with up to {@code count} runs of them. */
  ShufflePartitionSpec[] split(int count) {
    long partitions = dependency.partitioner().numPartitions();
    ShufflePartitionSpec[] specs = new ShufflePartitionSpec[(int) Math.min(count, partitions)];
    for (int i = 0; i < specs.length; i++) {
      int start = (int) (partitions * i / specs.length);
      int end = (int) (partitions * (i + 1) / specs.length);
      specs[i] = new CoalescedPartitionSpec(start, end, Option.empty());
    }
    return specs;
  }

  RDD<InternalRow> fetch(ShufflePartitionSpec[] specs) {
    return new ShuffledRowRDD(dependency, metrics, specs);
  }

  RDD<Operator> decode(RDD<InternalRow> blocks, int[] wanted) {
    return Pipeline.transform(blocks, null, false, new Decoding(reading, types, wanted));
  }

  private record Splitting(
      Placement placement, List<Type> types, Scheme scheme, SQLMetric rows, SQLMetric bytes)
      implements Pipeline.Task<Operator, Product2<Object, InternalRow>> {
    @Override
    public scala.collection.Iterator<Product2<Object, InternalRow>> run(
        scala.collection.Iterator<Operator> input, TaskScope scope) {
      Supplier<@Nullable Block> blocks = split(Pipeline.joined(input), scope);
      return Scala.pulling(() -> keyed(blocks.get()));
    }

    private Supplier<@Nullable Block> split(Operator input, TaskScope scope) {
      Offload offload = placement.open(scope);
      Routing routing = scheme.routing();
      if (routing == null) {
        return offload.drain(
            input, new BlockSink(types, scheme.keys(), scheme.partitions(), scope));
      }
      return new BlockSplitter(
              offload.leftToCpu(input),
              types,
              scheme.keys(),
              routing.open(scope),
              scheme.partitions(),
              scope)
          ::nextBlock;
    }

    /** Rows of no columns count a byte each, as Spark takes no bytes for no rows. */
    private @Nullable Product2<Object, InternalRow> keyed(@Nullable Block block) {
      if (block == null) {
        return null;
      }
      rows.add(block.rows());
      bytes.add(Math.max(block.rows(), block.decodedBytes()));
      return new Tuple2<>(block.partition(), BlockSerializer.wrap(block.bytes()));
    }
  }

  @SuppressWarnings("ArrayRecordComponent")
  private record Decoding(Placement placement, List<Type> types, int[] wanted)
      implements Pipeline.Task<InternalRow, Operator> {
    @Override
    public scala.collection.Iterator<Operator> run(
        scala.collection.Iterator<InternalRow> blocks, TaskScope scope) {
      Iterator<byte[]> bytes = CollectionConverters.asJava(blocks.map(BlockSerializer::unwrap));
      return Scala.single(placement.open(scope).read(new BlockSource(bytes, types, wanted, scope)));
    }
  }
}
