package dev.bellows.engine.block;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Dictionary;

/** Cuts a column's dictionary down to the entries that some rows use. */
final class UsedEntries {
  /** Fewer rows are not worth a dictionary, to their reader. */
  private static final int MIN_ROWS = 32;

  private static final int MAX_DICTIONARY = 1 << 22;

  private final ColumnBuffer rowBuffer = new ColumnBuffer();
  private final ColumnBuffer entryBuffer = new ColumnBuffer();

  /** For each entry its new id plus 1, and zero between calls. */
  private int[] renumbered = {};

  long[] ids = {};
  long[] slices = {};
  int count;

  /** False unless each is used twice on average. */
  boolean find(Column column, int rows) {
    Dictionary dictionary = column.dictionary;
    if (dictionary == null || rows < MIN_ROWS || dictionary.size() > MAX_DICTIONARY) {
      return false;
    } else if (renumbered.length < dictionary.size()) {
      renumbered = new int[dictionary.size()];
    }
    ids = rowBuffer.values(rows);
    int[] used = entryBuffer.positions(rows);
    count = 0;
    for (int row = 0; row < rows; row++) {
      int entry = (int) column.values[row];
      if (column.isNull(row)) {
        ids[row] = 0;
        continue;
      } else if (renumbered[entry] == 0) {
        used[count++] = entry;
        renumbered[entry] = count;
      }
      ids[row] = renumbered[entry] - 1L;
    }
    slices = entryBuffer.values(count);
    for (int i = 0; i < count; i++) {
      slices[i] = dictionary.slices[used[i]];
      renumbered[used[i]] = 0;
    }
    return count > 0 && count <= rows / 2;
  }
}
