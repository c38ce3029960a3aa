package dev.bellows.spark.exchange;

import dev.bellows.bridge.BellowsShuffleExchangeExec;
import dev.bellows.bridge.ShuffleRun;
import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowsRDD;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ShufflePartitionSpec;
import org.jspecify.annotations.Nullable;
import scala.concurrent.Await;
import scala.concurrent.Future;
import scala.concurrent.duration.Duration;

/** One execution of a shuffle exchange. */
final class ShuffleExchangeRun extends ExchangeRun implements ShuffleRun {
  private final BlockShuffle shuffle;
  private @Nullable Future<?> mapStage;

  ShuffleExchangeRun(BellowsShuffleExchangeExec node) {
    super(node);
    shuffle = new Partitionings(node, types).createShuffle();
  }

  @Override
  public ShuffleDependency<?, ?, ?> dependency() {
    return shuffle.dependency();
  }

  @Override
  public synchronized Future<?> submit() {
    if (mapStage == null) {
      mapStage =
          dependency().rdd().getNumPartitions() == 0
              ? Future.successful(null)
              : node.sparkContext().submitMapStage(shuffle.dependency());
    }
    return mapStage;
  }

  @Override
  public RDD<InternalRow> read(ShufflePartitionSpec[] specs) {
    RDD<InternalRow> blocks = shuffle.fetch(specs);
    return new RowsRDD(
        Layout.dataTypes(Trees.output(node)), wanted -> shuffle.decode(blocks, wanted));
  }

  @Override
  public RDD<InternalRow> readAll() {
    return read(shuffle.split(Integer.MAX_VALUE));
  }

  @Override
  protected void complete() {
    try {
      Await.result(submit(), Duration.Inf());
    } catch (InterruptedException | TimeoutException e) {
      throw Failure.rethrow(e);
    }
  }

  @Override
  protected Supplier<Operator> column(int ordinal) {
    RDD<InternalRow> fetched =
        shuffle.fetch(shuffle.split(node.sparkContext().defaultParallelism()));
    List<byte[]> blocks = Pipeline.collectBlocks(shuffle.decode(fetched, new int[] {ordinal}));
    return () -> new BlockDecoder(List.of(types.get(ordinal))).decodeAll(blocks.iterator());
  }
}
