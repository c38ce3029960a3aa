package dev.bellows.engine.compute;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A projection's columns that only the host can do. They are evaluated a row at a time, as the host
 * would, so the batch can end as soon as their values add up to a lot.
 */
final class HostColumns {
  private final int[] ordinals;
  private final HostExpression.RowEvaluator[] evaluators;
  private final ColumnBuilder[] results;
  private final TaskScope scope;
  private @Nullable Failure failure;
  private int failedOrdinal;

  HostColumns(List<Formula> outputs, TaskScope scope) {
    this.scope = scope;
    ordinals = IntStream.range(0, outputs.size()).filter(i -> outputs.get(i).isHosted()).toArray();
    evaluators = new HostExpression.RowEvaluator[ordinals.length];
    results = new ColumnBuilder[ordinals.length];
    for (int i = 0; i < ordinals.length; i++) {
      Formula formula = outputs.get(ordinals[i]);
      evaluators[i] = Objects.requireNonNull(formula.host()).open(scope);
      results[i] = new ColumnBuilder(formula.type());
    }
  }

  @Nullable Failure failure() {
    return failure;
  }

  /** The output whose error {@link #failure} is. */
  int failedOrdinal() {
    return failedOrdinal;
  }

  /** Fills in its outputs for the batch's first rows, and returns how many. */
  int evaluate(Batch batch, Column[] outputs) {
    for (ColumnBuilder result : results) {
      result.clear();
    }
    int rows = ordinals.length == 0 ? batch.rows : fill(batch);
    for (int i = 0; i < ordinals.length; i++) {
      outputs[ordinals[i]] = results[i].view();
    }
    return rows;
  }

  private int fill(Batch batch) {
    int row = 0;
    int column = 0;
    try {
      for (long bytes = 0; row < batch.rows && bytes < ByteBoundedOperator.MAX_BYTES; row++) {
        scope.checkCancelled();
        bytes = 0;
        for (column = 0; column < evaluators.length; column++) {
          evaluators[column].evaluate(batch.columns, row, results[column]);
          bytes += results[column].usedBytes();
        }
        column = 0;
      }
    } catch (Exception e) {
      failure = new Failure(row, e);
      failedOrdinal = ordinals[column];
    }
    return row;
  }
}
