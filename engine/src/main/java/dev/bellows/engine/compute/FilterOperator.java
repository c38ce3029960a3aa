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
    Batch batch = nextBeforeFailure();
    Failure.raiseIfPresent(batch == null ? failure : null);
    return batch;
  }

  /** Ends at a condition's error instead of raising it, for callers that treat it differently. */
  public @Nullable Batch nextBeforeFailure() {
    while (failure == null) {
      scope.checkCancelled();
      selection.reset(source.advance());
      if (selection.rows() == 0) {
        return null;
      }
      failure = conjunction.apply(selection);
      if (selection.rows() > 0) {
        return selection.toBatch(outputs);
      }
    }
    return null;
  }

  public @Nullable Failure failure() {
    return failure;
  }
}
