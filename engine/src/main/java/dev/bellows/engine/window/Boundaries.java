package dev.bellows.engine.window;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;

/** Finds where runs of equal keys start in a stream of sorted batches. */
final class Boundaries {
  private final int[] keys;
  private final boolean exactBits;
  private final BatchBuilder previous;

  /** With {@code exactBits}, the two zeros differ, as they do in the host's partition keys. */
  Boundaries(List<Type> types, int[] keys, boolean exactBits) {
    this.keys = keys;
    this.exactBits = exactBits;
    previous = new BatchBuilder(Arrays.stream(keys).mapToObj(types::get).toList());
  }

  /** Sets the flag of each row that differs from the one before it, and of the very first. */
  void mark(Batch batch, boolean[] starts) {
    Column[] columns = batch.select(keys).columns;
    Column[] last = previous.view().columns;
    Arrays.fill(starts, 0, batch.rows, false);
    starts[0] = previous.rows() == 0;
    for (int i = 0; i < columns.length; i++) {
      starts[0] = starts[0] || differ(last[i], 0, columns[i], 0);
      markChanges(columns[i], batch.rows, starts);
    }
    previous.clear();
    previous.appendRow(columns, batch.rows - 1);
  }

  private void markChanges(Column column, int rows, boolean[] starts) {
    long[] values = column.values;
    if (column.nulls == null && (column.type == Type.INT32 || column.type == Type.INT64)) {
      for (int row = 1; row < rows; row++) {
        starts[row] |= values[row] != values[row - 1];
      }
      return;
    }
    for (int row = 1; row < rows; row++) {
      boolean alike =
          values[row] == values[row - 1]
              && column.high == null
              && column.isNull(row) == column.isNull(row - 1);
      starts[row] = starts[row] || (!alike && differ(column, row - 1, column, row));
    }
  }

  private boolean differ(Column left, int leftRow, Column right, int rightRow) {
    if (left.isNull(leftRow) || right.isNull(rightRow)) {
      return left.isNull(leftRow) != right.isNull(rightRow);
    }
    return (exactBits && left.type.isFloating())
        ? left.values[leftRow] != right.values[rightRow]
        : left.compare(leftRow, right, rightRow) != 0;
  }
}
