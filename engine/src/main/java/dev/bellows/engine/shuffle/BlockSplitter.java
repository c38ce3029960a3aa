package dev.bellows.engine.shuffle;

import dev.bellows.engine.block.BlockEncoder;
import dev.bellows.engine.block.RowsByPartition;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns batches into blocks that each belong to one partition. It holds rows back until the blocks
 * would be of a good size, or memory is short; the host's writer then takes them to disk.
 */
public final class BlockSplitter {
  private static final int MAX_HELD_BYTES = 8 << 20;

  private final Operator input;
  private final List<Type> types;
  private final int[] keys;
  private final Partitioner partitioner;
  private final int partitionCount;
  private final MemoryAccount memory;
  private final RowsByPartition grouped;
  private final BlockEncoder encoder = new BlockEncoder();
  private final BatchBuffer buffer = new BatchBuffer();
  private final int[] assigned = new int[Batch.MAX_ROWS];
  private final BatchBuilder held;
  private int[] partitions = new int[Batch.MAX_ROWS];
  private Batch table;
  private int partition;
  private int taken;
  private boolean ended;

  /** What the held rows take with each repeat written out, as a block may have them. */
  private long flatBytes;

  /** The input has the columns to send, of the given types, and maybe further keys after them. */
  public BlockSplitter(
      Operator input,
      List<Type> types,
      int[] keys,
      Partitioner partitioner,
      int partitionCount,
      TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.types = types;
    this.keys = keys;
    this.partitioner = partitioner;
    this.partitionCount = partitionCount;
    memory = new MemoryAccount(scope, () -> {});
    grouped = new RowsByPartition(partitionCount);
    held = BatchBuilder.keepingRepeats(types);
    table = held.view();
    partition = partitionCount;
  }

  /** Null at the end. */
  public @Nullable Block nextBlock() {
    while (partition == partitionCount || taken == grouped.size(partition)) {
      taken = 0;
      if (partition < partitionCount) {
        partition++;
      } else if (ended) {
        memory.release();
        return null;
      } else {
        refill();
      }
    }
    Batch batch = grouped.gather(table, partition, taken, buffer);
    taken += batch.rows;
    long decodedBytes =
        8L * batch.rows * types.size() + ByteBoundedOperator.byteCount(batch, 0, batch.rows);
    return new Block(partition, encoder.encode(batch), batch.rows, decodedBytes);
  }

  private void refill() {
    held.clear();
    flatBytes = 0;
    // A little under a full batch for each, so that few partitions run over into a tiny block.
    long wantedRows = (long) partitionCount * (Batch.MAX_ROWS * 7 / 8) - Batch.MAX_ROWS / 2;
    do {
      Batch batch = memory.awaitInput(input);
      ended = batch == null;
      if (batch != null) {
        hold(batch);
      }
    } while (!ended
        && memory.tryGrowTo(held, 8L * partitions.length)
        && held.rows() < wantedRows
        && flatBytes < MAX_HELD_BYTES);
    memory.settleAt(held.retainedBytes() + 8L * partitions.length);
    table = held.view();
    grouped.group(partitions, table.rows);
    partition = 0;
  }

  private void hold(Batch batch) {
    partitioner.assign(batch.select(keys), assigned);
    if (held.rows() + batch.rows > partitions.length) {
      partitions = Arrays.copyOf(partitions, 2 * partitions.length);
    }
    System.arraycopy(assigned, 0, partitions, held.rows(), batch.rows);
    held.append(batch);
    flatBytes +=
        8L * batch.rows * (types.size() + 1) + ByteBoundedOperator.byteCount(batch, 0, batch.rows);
  }
}
