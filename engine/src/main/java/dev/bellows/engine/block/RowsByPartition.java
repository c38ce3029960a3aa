package dev.bellows.engine.block;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import java.util.Arrays;

/** Row numbers grouped by partition, in their order within each: a counting sort. */
public final class RowsByPartition {
  private final int[] starts;
  private int[] rows = {};
  private int[] positions = {};

  public RowsByPartition(int partitions) {
    starts = new int[partitions + 2];
  }

  public void group(int[] partitions, int count) {
    if (rows.length < count) {
      rows = new int[count];
      positions = new int[Math.min(count, Batch.MAX_ROWS)];
    }
    Arrays.fill(starts, 0);
    group(partitions, count, starts, rows);
  }

  /** {@code starts} comes zeroed, and two longer than there are partitions. */
  public static void group(int[] partitions, int count, int[] starts, int[] rows) {
    for (int row = 0; row < count; row++) {
      starts[partitions[row] + 2]++;
    }
    for (int i = 2; i < starts.length; i++) {
      starts[i] += starts[i - 1];
    }
    for (int row = 0; row < count; row++) {
      rows[starts[partitions[row] + 1]++] = row;
    }
  }

  public int size(int partition) {
    return starts[partition + 1] - starts[partition];
  }

  /** Gathers up to a batch of a partition's rows, after the first {@code skip}. */
  public Batch gather(Batch source, int partition, int skip, BatchBuffer buffer) {
    int count = Math.min(Batch.MAX_ROWS, size(partition) - skip);
    System.arraycopy(rows, starts[partition] + skip, positions, 0, count);
    return buffer.gather(source, positions, count);
  }
}
