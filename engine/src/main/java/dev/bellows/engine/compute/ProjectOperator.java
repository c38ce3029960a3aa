package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes columns. Of several errors it raises the first row's, and in that row the leftmost. */
public final class ProjectOperator implements Operator {
  private final Operator input;
  private final HostColumns hostColumns;
  private final @Nullable FormulaEvaluator[] kernels;
  private final BatchBuffer buffer = new BatchBuffer();
  private Batch source = new Batch(new Column[0], 0);
  private int done;
  private @Nullable Failure failure;

  public ProjectOperator(Operator input, List<Formula> outputs, TaskScope scope) {
    this.input = input;
    hostColumns = new HostColumns(outputs, scope);
    kernels = new FormulaEvaluator[outputs.size()];
    for (int i = 0; i < kernels.length; i++) {
      kernels[i] =
          outputs.get(i).kernel() == null ? null : new FormulaEvaluator(outputs.get(i), scope);
    }
  }

  @Override
  public @Nullable Batch next() {
    Failure.raiseIfPresent(failure);
    if (done == source.rows) {
      Batch batch = input.next();
      if (batch == null) {
        return null;
      }
      source = batch;
      done = 0;
    }
    Batch result = project(buffer.range(source, done, source.rows - done));
    done += result.rows;
    return result.rows == 0 ? next() : result;
  }

  private Batch project(Batch batch) {
    Column[] columns = new Column[kernels.length];
    int rows = hostColumns.evaluate(batch, columns);
    failure = hostColumns.failure();
    int failedOrdinal = failure == null ? 0 : hostColumns.failedOrdinal();
    for (int i = 0; i < columns.length; i++) {
      FormulaEvaluator kernel = kernels[i];
      if (kernel != null) {
        columns[i] = kernel.evaluate(batch.columns, i < failedOrdinal ? rows + 1 : rows);
        Failure stop = kernel.failure();
        if (stop != null) {
          failure = stop;
          failedOrdinal = i;
          rows = stop.row();
        }
      }
    }
    return new Batch(columns, rows);
  }
}
