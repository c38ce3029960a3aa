package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.ColumnSource;
import org.jspecify.annotations.Nullable;

/** Keeps the rows that pass all conditions, and reads the other columns for those rows alone. */
public final class FilterOperator implements Operator {
  private final ColumnSource source;
  private final int[] outputs;
  private final Selection selection;
  private final Conjunction conjunction;
  private final TaskScope scope;
  private @Nullable Failure failure;

  public FilterOperator(
      ColumnSource source, int columns, Conjunction conjunction, int[] outputs, TaskScope scope) {
    this.source = source;
    this.outputs = outputs;
    this.conjunction = conjunction;
    this.scope = scope;
    selection = new Selection(columns, source::read);
  }

  @Override
  public @Nullable Batch next() {
    do {
      Failure.raiseIfPresent(failure);
      scope.checkCancelled();
      selection.reset(source.advance());
      if (selection.rows() == 0) {
        return null;
      }
      failure = conjunction.apply(selection);
    } while (selection.rows() == 0);
    return selection.toBatch(outputs);
  }
}
