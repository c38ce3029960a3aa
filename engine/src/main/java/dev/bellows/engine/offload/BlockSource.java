package dev.bellows.engine.offload;

import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Type;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Blocks, as a shuffle gives them. They go to the device still encoded. */
public final class BlockSource implements Source {
  /** The CPU decodes a word about as fast as it copies one to pinned memory. */
  private static final double SAVED_NANOS_FOR_A_VALUE = 0;

  private final Gatherer<byte[]> blocks;
  private final List<Type> types;
  private final int[] wanted;

  public BlockSource(Iterator<byte[]> input, List<Type> types, int[] wanted, TaskScope scope) {
    this.types = types;
    this.wanted = wanted;
    blocks =
        new Gatherer<>(
            () -> input.hasNext() ? input.next() : null,
            block -> BlockParcel.sizeOf(block, wanted.length),
            BlockParcel::flatBytes,
            scope);
  }

  @Override
  public @Nullable Parcel next(Size limit) {
    List<byte[]> gathered = blocks.gather(limit);
    return gathered.isEmpty() ? null : new BlockParcel(gathered, types, wanted);
  }

  @Override
  public boolean hasEnded() {
    return blocks.hasEnded();
  }

  @Override
  public Operator rest(LongConsumer countRead) {
    BlockDecoder decoder = new BlockDecoder(types, wanted);
    return Operators.counted(
        () -> {
          byte[] block = blocks.next();
          return block == null ? null : decoder.decode(block);
        },
        countRead);
  }

  @Override
  public Cost cost() {
    return new Cost(SAVED_NANOS_FOR_A_VALUE * wanted.length, types.size());
  }

  @Override
  public void release() {
    blocks.release();
  }
}
