package dev.bellows.engine.compute;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Unpacker;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a row for each element of some arrays of one shape, which are its input's last columns. It
 * has the columns before those, the element's index, and then each array's element.
 */
public final class GenerateOperator implements Operator {
  private final Operator input;
  private final List<FieldLayout> layouts;
  private final boolean keepsEmpty;
  private final List<Unpacker> unpackers;
  private final BatchBuffer buffer = new BatchBuffer();
  private final int[] owners = new int[Batch.MAX_ROWS];
  private final int[] indexes = new int[Batch.MAX_ROWS];
  private final ColumnBuffer numbering = new ColumnBuffer();
  private Batch batch = new Batch(new Column[0], 0);
  private int row;
  private int index;

  /** With {@code keepsEmpty}, a row with no elements comes out once, with nulls. */
  public GenerateOperator(Operator input, List<FieldLayout> layouts, boolean keepsEmpty) {
    this.input = input;
    this.layouts = layouts;
    this.keepsEmpty = keepsEmpty;
    unpackers = layouts.stream().map(layout -> new Unpacker()).toList();
  }

  @Override
  public @Nullable Batch next() {
    while (true) {
      if (row == batch.rows) {
        Batch next = input.next();
        if (next == null) {
          return null;
        }
        batch = next;
        row = 0;
      }
      int count = list(batch.columns[batch.columns.length - 1]);
      if (count > 0) {
        return assemble(count);
      }
    }
  }

  private int list(Column arrays) {
    int count = 0;
    while (row < batch.rows && count < Batch.MAX_ROWS) {
      int size = Unpacker.size(arrays, row);
      if (size == 0 && keepsEmpty) {
        owners[count] = row;
        indexes[count++] = -1;
      }
      for (; index < size && count < Batch.MAX_ROWS; index++) {
        owners[count] = row;
        indexes[count++] = index;
      }
      if (index == size) {
        row++;
        index = 0;
      }
    }
    return count;
  }

  private Batch assemble(int count) {
    int carried = batch.columns.length - layouts.size();
    Batch repeated =
        buffer.gather(new Batch(Arrays.copyOf(batch.columns, carried), batch.rows), owners, count);
    Column[] columns = Arrays.copyOf(repeated.columns, batch.columns.length + 1);
    columns[carried] = indexColumn(count);
    for (int i = 0; i < layouts.size(); i++) {
      columns[carried + 1 + i] =
          unpackers
              .get(i)
              .elements(batch.columns[carried + i], owners, indexes, count, layouts.get(i));
    }
    return new Batch(columns, count);
  }

  private Column indexColumn(int count) {
    long[] words = numbering.values(count);
    boolean[] nulls = numbering.nulls(count);
    for (int i = 0; i < count; i++) {
      nulls[i] = indexes[i] < 0;
      words[i] = Math.max(0, indexes[i]);
    }
    return Column.ofNumbers(Type.INT32, words, keepsEmpty ? nulls : null);
  }
}
