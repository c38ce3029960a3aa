package dev.bellows.engine.offload;

import dev.bellows.engine.block.Blocks;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives blocks in order, as the driver collects them. */
public enum EncodedSink implements Sink<byte[]> {
  INSTANCE;

  @Override
  public Supplier<byte @Nullable []> onCpu(Operator rows) {
    return Blocks.encoding(rows);
  }

  @Override
  public Supplier<byte @Nullable []> onDevice(Work work, Table table, LongPredicate mayHold) {
    List<Block> blocks = work.encodeBlocks(table, table.columns().size(), new int[0], 1, mayHold);
    return Sink.drain(blocks.stream().map(Block::bytes).toList());
  }

  @Override
  public Cost cost(int columns) {
    return new Cost(0, columns);
  }
}
