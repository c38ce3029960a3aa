package dev.bellows.engine.term;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import java.io.Serializable;

/**
 * An expression that is evaluated a column at a time, on the CPU. Terms form a graph, and one that
 * several others share is evaluated once. Like a kernel, a term raises no error: it leaves the row.
 */
public interface Term extends Serializable {
  Instance open(TaskScope scope);

  /** For one task. A result is valid until the next call. */
  interface Instance {
    Column evaluate(Rows rows);
  }

  /** One of the batch's columns. */
  record Read(int ordinal) implements Term {
    @Override
    public Instance open(TaskScope scope) {
      return rows -> rows.input(ordinal);
    }
  }
}
