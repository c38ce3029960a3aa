package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes columns. */
public final class ProjectOperator implements Operator {
  private final Operator input;
  private final List<FormulaEvaluator> evaluators = new ArrayList<>();
  private @Nullable Failure failure;

  public ProjectOperator(Operator input, List<Formula> outputs, TaskScope scope) {
    this.input = input;
    for (Formula output : outputs) {
      evaluators.add(new FormulaEvaluator(output, scope));
    }
  }

  @Override
  public @Nullable Batch next() {
    Failure.raiseIfPresent(failure);
    Batch batch = input.next();
    if (batch == null) {
      return null;
    }
    int rows = batch.rows;
    Column[] columns = new Column[evaluators.size()];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = evaluators.get(i).evaluate(batch.columns, rows);
      Failure stop = evaluators.get(i).failure();
      if (stop != null) {
        failure = stop;
        rows = stop.row();
      }
    }
    return rows == 0 ? next() : new Batch(columns, rows);
  }
}
