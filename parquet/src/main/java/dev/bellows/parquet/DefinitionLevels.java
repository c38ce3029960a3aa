package dev.bellows.parquet;

import dev.bellows.parquet.encoding.RunLengthDecoder;
import dev.bellows.parquet.page.DataPage;
import org.jspecify.annotations.Nullable;

/** Which rows of a page are null, and so which stored value belongs to each of the others. */
final class DefinitionLevels {
  private final RunLengthDecoder levels;
  private final long[] scratch;
  private int rowsPassed;
  private int valuesPassed;

  private DefinitionLevels(RunLengthDecoder levels, long[] scratch) {
    this.levels = levels;
    this.scratch = scratch;
  }

  /** Returns null if the page plainly has no nulls. */
  static @Nullable DefinitionLevels of(DataPage page, long[] scratch) {
    if (page.levels() == null) {
      return null;
    }
    RunLengthDecoder levels = RunLengthDecoder.ofBits(page.levels());
    return levels.startsWithRepeats(1, page.rows()) ? null : new DefinitionLevels(levels, scratch);
  }

  /** Moves forward to a row of the page, and returns how many values are stored before it. */
  int skipTo(int row) {
    while (rowsPassed < row) {
      int count = Math.min(row - rowsPassed, scratch.length);
      levels.read(rowsPassed, scratch, 0, count);
      long values = 0;
      for (int i = 0; i < count; i++) {
        values += scratch[i];
      }
      pass(count, (int) values);
    }
    return valuesPassed;
  }

  /** Marks the nulls among the next {@code to - from} rows, and returns how many are not null. */
  int read(boolean[] nulls, int from, int to) {
    levels.read(rowsPassed - from, scratch, from, to);
    int values = 0;
    for (int i = from; i < to; i++) {
      int level = (int) scratch[i];
      nulls[i] = level == 0;
      values += level;
    }
    pass(to - from, values);
    return values;
  }

  /**
   * Like {@link #read}, for chosen rows of which {@code positions[from]} is the next. From {@code
   * valueIndexes[from]} on, lists where the page stores those that are not null.
   */
  int select(int[] positions, boolean[] nulls, int[] valueIndexes, int from, int to) {
    int first = positions[from];
    int span = positions[to - 1] - first + 1;
    levels.read(rowsPassed, scratch, 0, span);
    // Each level becomes [values before its row:63][level:1].
    long values = 0;
    for (int i = 0; i < span; i++) {
      long level = scratch[i];
      scratch[i] = values << 1 | level;
      values += level;
    }
    int listed = from;
    for (int i = from; i < to; i++) {
      int entry = (int) scratch[positions[i] - first];
      nulls[i] = (entry & 1) == 0;
      valueIndexes[listed] = valuesPassed + (entry >>> 1);
      listed += entry & 1;
    }
    pass(span, (int) values);
    return listed - from;
  }

  private void pass(int rows, int values) {
    rowsPassed += rows;
    valuesPassed += values;
  }
}
