package dev.bellows.engine.offload;

import dev.bellows.engine.shuffle.BlockSplitter;
import dev.bellows.engine.shuffle.MurmurPartitioner;
import dev.bellows.engine.shuffle.Partitioner;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives blocks, spread over partitions by Spark's hash.
 *
 * @param types of the first columns, which are sent; any others are only keys
 */
@SuppressWarnings("ArrayRecordComponent")
public record BlockSink(List<Type> types, int[] keys, int partitions, TaskScope scope)
    implements Sink<Block> {
  private static final double HASHING_NANOS = 5;
  private static final double MOVING_NANOS_FOR_A_VALUE = 3;

  @Override
  public Supplier<@Nullable Block> onCpu(Operator rows) {
    Partitioner partitioner =
        partitions == 1 ? Partitioner.single() : new MurmurPartitioner(partitions);
    return new BlockSplitter(rows, types, keys, partitioner, partitions, scope)::nextBlock;
  }

  @Override
  public Supplier<@Nullable Block> onDevice(Work work, Table table, LongPredicate mayHold) {
    return Sink.drain(work.encodeBlocks(table, types.size(), keys, partitions, mayHold));
  }

  @Override
  public Cost cost(int columns) {
    return new Cost(
        partitions == 1 ? 0 : HASHING_NANOS + MOVING_NANOS_FOR_A_VALUE * types.size(),
        types.size());
  }
}
