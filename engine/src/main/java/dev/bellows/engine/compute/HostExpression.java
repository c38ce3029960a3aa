package dev.bellows.engine.compute;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import java.io.Serializable;

/** The host's own evaluation of an expression: always right, and used where no kernel is. */
public interface HostExpression extends Serializable {
  RowEvaluator open(TaskScope scope);

  /** For one task. */
  interface RowEvaluator {
    /** Appends one row's value, or throws the host's error. */
    void evaluate(Column[] columns, int row, ColumnBuilder result);
  }
}
