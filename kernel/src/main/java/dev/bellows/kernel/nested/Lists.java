package dev.bellows.kernel.nested;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Arrays, taken apart. Row {@code i} has the elements from {@code starts[i]} up to the next start,
 * and a null row has none.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Lists(Column elements, int[] starts, boolean @Nullable [] nulls, int rows) {
  public int elementCount() {
    return starts[rows];
  }

  public boolean isNull(int row) {
    return nulls != null && nulls[row];
  }

  /** The same shape. */
  public Lists of(Column otherElements) {
    return new Lists(otherElements, starts, nulls, rows);
  }

  /** Each element's row. */
  public int[] owners(ColumnBuffer buffer) {
    int[] owners = buffer.positions(elementCount());
    for (int row = 0; row < rows; row++) {
      Arrays.fill(owners, starts[row], starts[row + 1], row);
    }
    return owners;
  }
}
