package dev.bellows.engine.task;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import org.jspecify.annotations.Nullable;

/**
 * Splits batches whose byte strings add up to a lot. Slices cost nothing until they are copied, so
 * operators that copy their input read it through this.
 */
public final class ByteBoundedOperator implements Operator {
  public static final int MAX_BYTES = Block.MAX_BYTES;

  private final Operator input;
  private final BatchBuffer buffer = new BatchBuffer();
  private @Nullable Batch oversized;
  private int from;

  public ByteBoundedOperator(Operator input) {
    this.input = input;
  }

  @Override
  public @Nullable Batch next() {
    Batch batch = oversized;
    if (batch == null) {
      batch = input.next();
      if (batch == null || byteCount(batch, 0, batch.rows) <= MAX_BYTES) {
        return batch;
      }
      from = 0;
    }
    int start = from;
    for (long bytes = 0; from < batch.rows && bytes < MAX_BYTES; from++) {
      bytes += byteCount(batch, from, from + 1);
    }
    oversized = from < batch.rows ? batch : null;
    return buffer.range(batch, start, from - start);
  }

  /** The total length of the byte strings in some rows. */
  public static long byteCount(Batch batch, int from, int to) {
    long bytes = 0;
    for (Column column : batch.columns) {
      if (column.type == Type.BYTES) {
        for (int row = from; row < to; row++) {
          bytes += Slices.length(column.slice(row));
        }
      }
    }
    return bytes;
  }
}
