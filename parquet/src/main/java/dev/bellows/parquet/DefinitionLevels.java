package dev.bellows.parquet;

import dev.bellows.kernel.column.Batch;
import dev.bellows.parquet.encoding.RunLengthDecoder;
import dev.bellows.parquet.page.DataPage;
import org.jspecify.annotations.Nullable;

/** Which rows of a page are null, and so which stored value belongs to each of the others. */
final class DefinitionLevels {
  private final RunLengthDecoder levels;

  /** A bit for each row at hand, set unless it is null. */
  private final long[] present = new long[Batch.MAX_ROWS / Long.SIZE + 2];

  /** How many bits are set in the words before each. */
  private final int[] ranks = new int[present.length];

  private int rowsPassed;
  private int valuesPassed;

  private DefinitionLevels(RunLengthDecoder levels) {
    this.levels = levels;
  }

  /** Returns null if the page plainly has no nulls. */
  static @Nullable DefinitionLevels of(DataPage page) {
    if (page.levels() == null) {
      return null;
    }
    RunLengthDecoder levels = RunLengthDecoder.ofBits(page.levels());
    return levels.startsWithRepeats(1, page.rows()) ? null : new DefinitionLevels(levels);
  }

  /** Moves forward to a row of the page, and returns how many values are stored before it. */
  int skipTo(int row) {
    while (rowsPassed < row) {
      pass(Math.min(row - rowsPassed, Batch.MAX_ROWS));
    }
    return valuesPassed;
  }

  /** Marks the nulls among the next {@code to - from} rows, and returns how many are not null. */
  int read(boolean[] nulls, int from, int to) {
    int values = pass(to - from);
    for (int start = from; start < to; start += Long.SIZE) {
      long absent = ~present[(start - from) >>> 6] & -1L >>> Math.max(0, start + Long.SIZE - to);
      for (; absent != 0; absent &= absent - 1) {
        nulls[start + Long.numberOfTrailingZeros(absent)] = true;
      }
    }
    return values;
  }

  /**
   * Like {@link #read}, for chosen rows of which {@code positions[from]} is the next. From {@code
   * valueIndexes[from]} on, lists where the page stores those that are not null.
   */
  int select(int[] positions, boolean[] nulls, int[] valueIndexes, int from, int to) {
    int first = positions[from];
    int firstValue = valuesPassed;
    pass(positions[to - 1] - first + 1);
    int listed = from;
    for (int i = from; i < to; i++) {
      int row = positions[i] - first;
      // The row's own bit goes to the top, and those of later rows fall off.
      long upToRow = present[row >>> 6] << ~row;
      nulls[i] = upToRow >= 0;
      valueIndexes[listed] = firstValue + ranks[row >>> 6] + Long.bitCount(upToRow) - 1;
      listed += (int) (upToRow >>> 63);
    }
    return listed - from;
  }

  /** Reads the next rows' bits, and returns how many are set. */
  private int pass(int rows) {
    levels.readBitmap(rowsPassed, rows, present);
    int values = 0;
    for (int word = 0; word <= rows >>> 6; word++) {
      ranks[word] = values;
      values += Long.bitCount(present[word]);
    }
    rowsPassed += rows;
    valuesPassed += values;
    return values;
  }
}
