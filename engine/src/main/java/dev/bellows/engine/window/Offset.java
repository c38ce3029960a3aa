package dev.bellows.engine.window;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Another row's value: lead and lag, or with a frame, its first, last or nth.
 *
 * @param offset without a frame, rows after the current one; with one, 1 for its first row and -1
 *     for its last
 * @param fallback the column whose value stands in where there is no such row, or {@link #NULL}
 */
public record Offset(
    int column, @Nullable Frame frame, int offset, boolean skipsNulls, int fallback)
    implements WindowFunction {
  public static final int NULL = -1;

  static final int NO_ROW = -1;

  @Override
  public Optional<Column> evaluate(Partitions partitions, Frames frames) {
    Column values = partitions.table().columns[column];
    Counted counted = new Counted(values, partitions.rows(), skipsNulls && offset != 0);
    int[] picked = new int[partitions.rows()];
    if (frame == null) {
      partitions.forEach(
          (start, end) -> {
            for (int row = start; row < end; row++) {
              picked[row] =
                  offset == 0
                      ? row
                      : offset > 0
                          ? counted.pick(row + 1, end, offset)
                          : counted.pick(start, row, offset);
            }
          });
    } else {
      Frame.Extents extents = frames.of(frame);
      Arrays.setAll(picked, row -> counted.pick(extents.from()[row], extents.to()[row], offset));
    }
    return Optional.of(
        fallback == NULL
            ? gather(values, picked)
            : orElse(values, picked, partitions.table().columns[fallback]));
  }

  /** A row that is {@link #NO_ROW} gives null. Byte strings are not copied. */
  static Column gather(Column values, int[] rows) {
    return new ColumnBuffer().gatherOrNull(values, rows, rows.length);
  }

  private static Column orElse(Column values, int[] rows, Column fallbacks) {
    ColumnBuilder result = new ColumnBuilder(values.type);
    for (int i = 0; i < rows.length; i++) {
      result.appendRow(rows[i] == NO_ROW ? fallbacks : values, rows[i] == NO_ROW ? i : rows[i]);
    }
    return result.view();
  }

  /** The rows that count: all, or those that are not null. */
  private static final class Counted {
    private final boolean all;
    private final int[] before;
    private final int[] members;

    Counted(Column values, int rows, boolean skipsNulls) {
      all = !skipsNulls || values.nulls == null;
      before = new int[all ? 0 : rows + 1];
      members = new int[all ? 0 : rows];
      for (int row = 0; row < members.length; row++) {
        members[before[row]] = row;
        before[row + 1] = before[row] + (values.isNull(row) ? 0 : 1);
      }
    }

    /** The nth of those in a range, from its end if that is negative. */
    int pick(int from, int to, int nth) {
      long first = all ? from : before[from];
      long end = all ? to : before[to];
      long index = nth > 0 ? first + nth - 1 : end + nth;
      if (index < first || index >= end) {
        return NO_ROW;
      }
      return all ? (int) index : members[(int) index];
    }
  }
}
