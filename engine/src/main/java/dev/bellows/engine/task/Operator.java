package dev.bellows.engine.task;

import dev.bellows.kernel.column.Batch;
import org.jspecify.annotations.Nullable;

/** A stream of batches, pulled by one thread. The task's scope frees whatever it leaves open. */
public interface Operator {
  Operator EMPTY = () -> null;

  /**
   * Gives from 1 to {@link Batch#MAX_ROWS} rows, valid until the next call, or null at the end. It
   * is not called again after that.
   */
  @Nullable Batch next();
}
