package dev.bellows.spark.exchange;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.BellowsShuffleExchangeExec;
import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.shuffle.Partitioner;
import dev.bellows.engine.shuffle.RangeSample;
import dev.bellows.engine.sort.ExternalSort;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Computation;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.operator.Keys;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.GenerateExec;
import org.apache.spark.sql.execution.SampleExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ShuffleQueryStageExec;
import org.apache.spark.sql.execution.exchange.ENSURE_REQUIREMENTS$;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.random.XORShiftRandom;

/** Sets up the shuffle for each of Spark's partitionings. */
final class Partitionings {
  /** Spark's own cap on the rows that the driver gets to choose range bounds from. */
  private static final double MAX_SAMPLE_ROWS = 1e6;

  private final BellowsShuffleExchangeExec node;
  private final List<Type> types;
  private final List<Expression> columns;
  private final int count;

  Partitionings(BellowsShuffleExchangeExec node, List<Type> types) {
    this.node = node;
    this.types = types;
    columns = new ArrayList<>(Trees.output(node));
    count = node.outputPartitioning().numPartitions();
  }

  BlockShuffle createShuffle() {
    Partitioning partitioning = node.outputPartitioning();
    BlockShuffle.Scheme scheme;
    if (count == 1 || (partitioning instanceof RangePartitioning && endsAsOnePartition())) {
      scheme = BlockShuffle.Scheme.single();
    } else if (partitioning instanceof HashPartitioning hash) {
      scheme = byHash(hash);
    } else if (partitioning instanceof RangePartitioning range) {
      scheme = byRange(range);
    } else {
      return roundRobin();
    }
    return new BlockShuffle(
        node, Placement.of(node), compute(columns), types, scheme, node.metrics());
  }

  /**
   * Whether Spark would merge all the partitions anyway, so that sampling would be a wasted job.
   */
  private boolean endsAsOnePartition() {
    SQLConf conf = node.conf();
    long smallest = (Long) conf.getConf(SQLConf.COALESCE_PARTITIONS_MIN_PARTITION_SIZE());
    return node.shuffleOrigin().equals(ENSURE_REQUIREMENTS$.MODULE$)
        && conf.coalesceShufflePartitionsEnabled()
        && inputBytes(node.child()) <= smallest;
  }

  /** The size of the finished stage that the plan reads, if it adds no rows to that stage's. */
  private static long inputBytes(SparkPlan plan) {
    if (plan instanceof ShuffleQueryStageExec stage) {
      return stage.getRuntimeStatistics().sizeInBytes().longValue();
    }
    boolean addsNoRows =
        plan instanceof AQEShuffleReadExec
            || (plan instanceof BellowsExec ours
                && plan.children().size() == 1
                && !multipliesRows(ours.logic().stock()));
    return addsNoRows ? inputBytes(plan.children().head()) : Long.MAX_VALUE;
  }

  private static boolean multipliesRows(SparkPlan plan) {
    return plan instanceof GenerateExec || plan instanceof ExpandExec || plan instanceof SampleExec;
  }

  private RDD<Operator> compute(List<Expression> outputs) {
    return Computation.over(node, node.child()).project(outputs);
  }

  /** Spark's own expression hashes the keys that are not plain words or bytes. */
  private BlockShuffle.Scheme byHash(HashPartitioning hash) {
    if (hash.expressions().forall(key -> Layout.canCompare(key.dataType()))) {
      return new BlockShuffle.Scheme(
          count, Inputs.placeAmong(columns, Scala.list(hash.expressions())), null, false);
    }
    return new BlockShuffle.Scheme(
        count,
        Inputs.placeAmong(columns, List.of(hash.partitionIdExpression())),
        scope -> Partitioner.given(),
        false);
  }

  private BlockShuffle.Scheme byRange(RangePartitioning range) {
    List<Expression> keys = new ArrayList<>();
    List<SortKey> order = Keys.sortKeys(range.ordering(), keys);
    List<Type> keyTypes = Layout.typesOf(Layout.dataTypes(keys));
    Batch bounds = RangeSample.bounds(sample(compute(keys), keyTypes), keyTypes, order, count);
    byte[][] blocks = Blocks.encodeAll(Operators.of(bounds)).toArray(byte[][]::new);
    return new BlockShuffle.Scheme(
        bounds.rows + 1,
        Inputs.placeAmong(columns, keys),
        scope -> Partitioner.range(Blocks.decodeTable(Arrays.asList(blocks), keyTypes), order),
        false);
  }

  private List<RangeSample> sample(RDD<Operator> keys, List<Type> keyTypes) {
    double total = (double) node.conf().rangeExchangeSampleSizePerPartition() * count;
    int size = (int) Math.ceil(2 * Math.min(total, MAX_SAMPLE_ROWS) / keys.getNumPartitions());
    return Pipeline.collect(
            keys,
            (input, scope) ->
                RangeSample.draw(input, keyTypes, size, scope.partitionIndex()).toBytes())
        .stream()
        .map(RangeSample::fromBytes)
        .toList();
  }

  /** Sorting first sends each row to the same partition if the task has to run again. */
  private BlockShuffle roundRobin() {
    boolean sorts = node.conf().sortBeforeRepartition();
    RDD<Operator> input = Inputs.batches(node.child(), Inputs.all(node));
    return new BlockShuffle(
        node,
        Placement.of(node),
        sorts ? sortedByBits(input, types) : input,
        types,
        inTurn(count, !sorts),
        node.metrics());
  }

  private static BlockShuffle.Scheme inTurn(int count, boolean orderSensitive) {
    BlockShuffle.Routing routing =
        scope -> {
          int start = new XORShiftRandom(TaskContext.get().partitionId()).nextInt(count);
          return Partitioner.roundRobin(count, start);
        };
    return new BlockShuffle.Scheme(count, new int[0], routing, orderSensitive);
  }

  /** The sort's copy reads floating values as plain words, where the two zeros differ. */
  private static RDD<Operator> sortedByBits(RDD<Operator> rows, List<Type> types) {
    List<Type> plain = new ArrayList<>();
    List<SortKey> keys = new ArrayList<>();
    for (Type type : types) {
      keys.add(new SortKey(plain.size(), false, true));
      plain.add(type.isFloating() ? Type.INT64 : type);
    }
    return Pipeline.map(
        rows,
        (input, scope) -> ExternalSort.create(input, plain, keys, ExternalSort.NO_LIMIT, scope));
  }
}
