package dev.bellows.engine.compute;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rows of a batch that are still wanted. A column is read when first asked for, for just the
 * rows left by then, and is narrowed again only if it is asked for again.
 */
public final class Selection {
  /** As {@link ColumnSource#read}. */
  public interface Reader {
    Column read(int column, int @Nullable [] positions, int count);
  }

  private final Reader reader;
  private final @Nullable Column[] loaded;
  private final int[] loadedAtStep;
  private final ColumnBuffer[] buffers;

  /** For each earlier step: where the rows left now stood among the rows left then. */
  private final List<int[]> positionsAtStep = new ArrayList<>();

  private int step;
  private int rows;

  public Selection(int columns, Reader reader) {
    this.reader = reader;
    loaded = new Column[columns];
    loadedAtStep = new int[columns];
    buffers = ColumnBuffer.array(columns);
  }

  public void reset(int rowCount) {
    Arrays.fill(loaded, null);
    step = 0;
    rows = rowCount;
  }

  public int rows() {
    return rows;
  }

  /** Where a remaining row stood in the batch. */
  public int position(int row) {
    return step == 0 ? row : positionsAtStep.get(0)[row];
  }

  public Column column(int ordinal) {
    Column column = loaded[ordinal];
    if (column == null) {
      column = reader.read(ordinal, step == 0 ? null : positionsAtStep.get(0), rows);
    } else if (loadedAtStep[ordinal] < step) {
      column = buffers[ordinal].gather(column, positionsAtStep.get(loadedAtStep[ordinal]), rows);
    }
    loaded[ordinal] = column;
    loadedAtStep[ordinal] = step;
    return column;
  }

  public Batch toBatch(int[] ordinals) {
    Column[] columns = new Column[ordinals.length];
    for (int i = 0; i < columns.length; i++) {
      columns[i] = column(ordinals[i]);
    }
    return new Batch(columns, rows);
  }

  /** Keeps some of the remaining rows, given in ascending order. */
  void narrow(int[] kept, int count) {
    if (count == rows) {
      return;
    }
    for (int earlier = 0; earlier < step; earlier++) {
      int[] positions = positionsAtStep.get(earlier);
      for (int row = 0; row < count; row++) {
        positions[row] = positions[kept[row]];
      }
    }
    if (step == positionsAtStep.size()) {
      positionsAtStep.add(new int[Batch.MAX_ROWS]);
    }
    System.arraycopy(kept, 0, positionsAtStep.get(step++), 0, count);
    rows = count;
  }
}
