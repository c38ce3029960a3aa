package dev.bellows.engine.hash;

import dev.bellows.engine.block.BlockEncoder;
import dev.bellows.engine.block.RowsByPartition;
import dev.bellows.engine.block.SpillFile;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.KeyHashes;
import java.util.ArrayList;
import java.util.List;

/** Spreads rows over spill files by the hash of their keys. Each level spreads them differently. */
public final class SpillPartitions {
  private static final int BITS = 4;
  public static final int COUNT = 1 << BITS;

  private final int[] keys;
  private final int level;
  private final List<SpillFile> files = new ArrayList<>();
  private final RowsByPartition grouped = new RowsByPartition(COUNT);
  private final KeyHasher hasher = new KeyHasher();
  private final int[] partitions = new int[Batch.MAX_ROWS];

  public SpillPartitions(TaskScope scope, List<Type> types, int[] keys, int level) {
    this.keys = keys;
    this.level = level;
    for (int i = 0; i < COUNT; i++) {
      files.add(new SpillFile(scope, types));
    }
  }

  public void writeAll(Operator input) {
    Operator bounded = new ByteBoundedOperator(input);
    BlockEncoder encoder = new BlockEncoder();
    BatchBuffer buffer = new BatchBuffer();
    for (Batch batch = bounded.next(); batch != null; batch = bounded.next()) {
      write(batch, buffer, encoder);
    }
  }

  public List<SpillFile> finish() {
    files.forEach(SpillFile::finish);
    return files;
  }

  private void write(Batch batch, BatchBuffer buffer, BlockEncoder encoder) {
    long[] hashes = hasher.hash(batch.select(keys));
    for (int row = 0; row < batch.rows; row++) {
      partitions[row] = (int) (KeyHashes.mix(hashes[row] + level) >>> (64 - BITS));
    }
    grouped.group(partitions, batch.rows);
    for (int partition = 0; partition < COUNT; partition++) {
      if (grouped.size(partition) > 0) {
        files.get(partition).write(grouped.gather(batch, partition, 0, buffer), encoder);
      }
    }
  }
}
