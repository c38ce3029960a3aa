package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds neighbouring rows whose keys are the very same words, so that only the first is looked up.
 */
final class KeyRuns {
  /** Batches to pass over after one whose runs were short. */
  private static final int PAUSE = 16;

  private final ColumnBuffer room = new ColumnBuffer();
  private final BatchBuffer firstKeys = new BatchBuffer();
  private int pause;

  /** For each row, 1 if it starts a run and else 0. */
  private long[] starts = {};

  /** The first row of each run, unless that would not halve the rows. */
  @Nullable Batch shorten(Batch keys) {
    if (--pause >= 0) {
      return null;
    }
    starts = room.values(keys.rows);
    Arrays.fill(starts, 0, keys.rows, 0);
    starts[0] = 1;
    for (Column column : keys.columns) {
      markChanges(column, keys.rows);
    }
    int[] firsts = room.positions(keys.rows);
    int count = listStarts(keys.rows, firsts);
    pause = count > keys.rows / 2 ? PAUSE : 0;
    return pause > 0 ? null : firstKeys.gather(keys, firsts, count);
  }

  /** Turns an id for each of the last runs into one for each of their rows. */
  void spread(int[] ids, int runs, int rows) {
    for (int row = rows - 1, run = runs - 1; row >= 0; row--) {
      ids[row] = ids[run];
      run -= (int) starts[row];
    }
  }

  private void markChanges(Column column, int rows) {
    markChanges(column.values, rows, starts);
    if (column.high != null) {
      markChanges(column.high, rows, starts);
    }
    for (int row = 1; column.nulls != null && row < rows; row++) {
      starts[row] |= column.nulls[row] ^ column.nulls[row - 1] ? 1 : 0;
    }
  }

  private static void markChanges(long[] words, int rows, long[] changes) {
    for (int row = 1; row < rows; row++) {
      changes[row] |= words[row] ^ words[row - 1];
    }
  }

  private int listStarts(int rows, int[] firsts) {
    int count = 0;
    for (int row = 0; row < rows; row++) {
      starts[row] = (starts[row] | -starts[row]) >>> 63;
      firsts[count] = row;
      count += (int) starts[row];
    }
    return count;
  }
}
