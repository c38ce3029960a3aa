package dev.bellows.engine.offload;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.function.LongPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives batches, for the CPU's operators. */
enum BatchSink implements Sink<Batch> {
  INSTANCE;

  /** Copying and decoding a value, and working without its dictionary afterwards. */
  private static final double FETCHING_NANOS_FOR_A_VALUE = 2;

  @Override
  public Supplier<@Nullable Batch> onCpu(Operator rows) {
    return rows::next;
  }

  @Override
  public Supplier<@Nullable Batch> onDevice(Work work, Table table, LongPredicate mayHold) {
    Supplier<byte @Nullable []> blocks = EncodedSink.INSTANCE.onDevice(work, table, mayHold);
    BlockDecoder decoder = new BlockDecoder(table.types());
    return () -> {
      byte[] block = blocks.get();
      return block == null ? null : decoder.decode(block);
    };
  }

  @Override
  public Cost cost(int columns) {
    return new Cost(-FETCHING_NANOS_FOR_A_VALUE * columns, columns);
  }
}
