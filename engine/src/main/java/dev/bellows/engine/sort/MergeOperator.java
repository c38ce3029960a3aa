package dev.bellows.engine.sort;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/** Merges sorted streams. Ties go to the earlier stream. */
final class MergeOperator implements Operator {
  private static final class Cursor {
    private final Operator input;
    private final int index;
    private Batch batch = new Batch(new Column[0], 0);
    private int row;

    Cursor(Operator input, int index) {
      this.input = input;
      this.index = index;
    }

    boolean advance() {
      if (++row < batch.rows) {
        return true;
      }
      Batch next = input.next();
      if (next != null) {
        batch = next;
        row = 0;
      }
      return next != null;
    }
  }

  private final PriorityQueue<Cursor> cursors;
  private final BatchBuilder output;

  MergeOperator(List<Operator> inputs, List<Type> types, RowOrder order) {
    output = new BatchBuilder(types);
    cursors =
        new PriorityQueue<>(
            (left, right) -> {
              int result =
                  order.compare(left.batch.columns, left.row, right.batch.columns, right.row);
              return result != 0 ? result : Integer.compare(left.index, right.index);
            });
    for (int i = 0; i < inputs.size(); i++) {
      offer(new Cursor(inputs.get(i), i));
    }
  }

  @Override
  public @Nullable Batch next() {
    output.clear();
    while (!cursors.isEmpty()
        && output.rows() < Batch.MAX_ROWS
        && output.usedBytes() < ByteBoundedOperator.MAX_BYTES) {
      Cursor first = cursors.remove();
      output.appendRow(first.batch.columns, first.row);
      offer(first);
    }
    return output.rows() == 0 ? null : output.view();
  }

  private void offer(Cursor cursor) {
    if (cursor.advance()) {
      cursors.add(cursor);
    }
  }
}
