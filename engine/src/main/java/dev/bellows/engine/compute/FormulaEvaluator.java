package dev.bellows.engine.compute;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.expression.Evaluator;
import dev.bellows.kernel.expression.Expression;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a formula's kernel, and has the host redo the rows that it leaves. An error is kept, not
 * thrown: the rows before it are still good, and a LIMIT may never ask for more.
 */
final class FormulaEvaluator {
  private final Formula formula;
  private final TaskScope scope;
  private final @Nullable Evaluator kernel;
  private final ColumnBuilder redone;
  private HostExpression.@Nullable RowEvaluator host;
  private @Nullable Failure failure;

  FormulaEvaluator(Formula formula, TaskScope scope) {
    this.formula = formula;
    this.scope = scope;
    kernel = formula.kernel() == null ? null : new Evaluator(formula.kernel());
    redone = new ColumnBuilder(formula.type());
  }

  /** Where the last result stops short, if it does. */
  @Nullable Failure failure() {
    return failure;
  }

  Column evaluate(Column[] columns, int rows) {
    failure = null;
    if (kernel == null) {
      return redo(null, columns, rows);
    }
    Column result = kernel.evaluate(columns, rows);
    return kernel.leftUnfinished() ? redo(result, columns, rows) : result;
  }

  private Column redo(@Nullable Column partial, Column[] columns, int rows) {
    if (host == null) {
      host = Objects.requireNonNull(formula.host()).open(scope);
    }
    redone.clear();
    try {
      for (int row = 0; row < rows; row++) {
        if (partial != null && partial.values[row] != Expression.UNFINISHED) {
          redone.appendRow(partial, row);
        } else {
          scope.checkCancelled();
          host.evaluate(columns, row, redone);
        }
      }
    } catch (Exception e) {
      failure = new Failure(redone.rows(), e);
    }
    return redone.view();
  }
}
