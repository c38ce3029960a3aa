package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.Rows;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Computes columns. Of several errors it raises the first row's, and in that row the leftmost. */
public final class ProjectOperator implements Operator {
  private final Operator input;
  private final HostColumns hostColumns;
  private final @Nullable FormulaEvaluator[] evaluators;
  private final Rows terms;
  private final BatchBuffer buffer = new BatchBuffer();
  private Batch source = new Batch(new Column[0], 0);
  private int done;

  /** Small while values are long, so that little is computed in vain. */
  private int maxRows = Batch.MAX_ROWS;

  private @Nullable Failure failure;
  private int failedOrdinal;

  public ProjectOperator(Operator input, List<Formula> outputs, TaskScope scope) {
    this.input = input;
    hostColumns = new HostColumns(outputs, scope);
    terms = new Rows(scope);
    evaluators = new FormulaEvaluator[outputs.size()];
    for (int i = 0; i < evaluators.length; i++) {
      evaluators[i] =
          outputs.get(i).isHosted() ? null : new FormulaEvaluator(outputs.get(i), scope);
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
    Batch offered = buffer.range(source, done, Math.min(maxRows, source.rows - done));
    Batch result = project(offered);
    maxRows = result.rows < offered.rows ? result.rows : Math.min(2 * maxRows, Batch.MAX_ROWS);
    done += result.rows;
    return result.rows == 0 ? next() : result;
  }

  /** The host's columns come last, as none of their rows may be evaluated twice. */
  private Batch project(Batch batch) {
    Column[] columns = new Column[evaluators.length];
    int rows = evaluate(batch, columns);
    int hosted = hostColumns.evaluate(batch.head(failure == null ? rows : rows + 1), columns);
    Failure stop = hostColumns.failure();
    if (stop != null && (hosted < rows || hostColumns.failedOrdinal() < failedOrdinal)) {
      failure = stop;
    } else if (hosted < rows || (stop == null && hosted == rows)) {
      failure = null;
    }
    return new Batch(columns, Math.min(rows, hosted));
  }

  /** Returns how many rows are done. */
  private int evaluate(Batch batch, Column[] columns) {
    int rows = batch.rows;
    terms.reset(batch.columns, rows);
    for (int i = 0; i < columns.length; i++) {
      FormulaEvaluator evaluator = evaluators[i];
      if (evaluator != null) {
        columns[i] = evaluator.evaluate(batch.columns, rows, terms);
        if (evaluator.rowsDone() < rows) {
          rows = evaluator.rowsDone();
          failure = evaluator.failure();
          failedOrdinal = i;
        }
      }
    }
    return rows;
  }
}
