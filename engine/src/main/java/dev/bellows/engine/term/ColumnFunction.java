package dev.bellows.engine.term;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import java.io.Serializable;
import java.util.function.IntConsumer;

/** A function that no kernel can be, as it builds values or needs a library. */
public interface ColumnFunction extends Serializable {
  Instance open(TaskScope scope);

  /** For one task. A result is valid until the next call. */
  interface Instance {
    /**
     * There may be more rows than a batch has. It may give any valid value for a row that it
     * leaves.
     */
    Column apply(Column[] arguments, int rows, IntConsumer leave);
  }
}
