package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.function.Strings;
import java.util.List;

/** Sorts by the last word of the last key first, and so on up to the first: {@code sort.cu}. */
public final class Sorting {
  private static final int NULL_WORD = -1;
  private static final int DIGITS = 256;

  /** Each byte of a key costs a pass over all rows, where the CPU would only break ties. */
  private static final int LONGEST_STRING = 512;

  /** Rows by their ids, in order within each: id {@code i} has {@code members[starts[i]]} on. */
  public record Runs(long starts, long members) {}

  private final Job job;
  private final int rows;
  private final long tiles;
  private final long counts;
  private long words;
  private long spareWords;

  /** 0 while the rows are in their own order. */
  private long positions;

  private long sparePositions;

  private Sorting(Job job, int rows) {
    this.job = job;
    this.rows = rows;
    tiles = (rows + Library.SORT_TILE - 1L) / Library.SORT_TILE;
    counts = job.allocate(4 * DIGITS * tiles);
    words = job.allocate(8L * rows);
    spareWords = job.allocate(8L * rows);
  }

  static Table sort(Job job, Table input, List<SortKey> keys, int limit) {
    if (input.rows() <= 1) {
      return input.head(limit);
    }
    Sorting sorting = new Sorting(job, input.rows());
    for (int i = keys.size() - 1; i >= 0; i--) {
      sorting.sortBy(input.select(keys.get(i).column()), keys.get(i));
    }
    Table first = DeviceColumn.integers(input.rows(), sorting.positions).head(limit);
    return sorting.positions == 0 ? input.head(limit) : Selecting.gather(job, input, first, false);
  }

  /** For a column of ids below {@code count}. */
  public static Runs arrange(Job job, Table ids, int count) {
    int rows = ids.rows();
    Sorting sorting = new Sorting(job, rows);
    job.queue().copy(sorting.words, Selecting.valuesOf(ids), 8L * rows);
    if (count > 1 && rows > 1) {
      sorting.sortWords(2L * Integer.highestOneBit(count - 1) - 1);
    } else {
      sorting.positions = job.allocate(8L * rows);
      job.launch(Library.SORT, "number_rows", rows, rows, sorting.positions);
    }
    long starts = job.allocate(8L * (count + 1));
    job.launch(Library.SORT, "find_starts", rows + 1L, rows, sorting.words, count, starts);
    return new Runs(starts, sorting.positions);
  }

  private void sortBy(Table column, SortKey key) {
    long source = DeviceColumn.uploadSources(job, column);
    DeviceColumn described = DeviceColumn.of(column, 0);
    for (int word = wordsOf(described, source) - 1; word >= 0; word--) {
      sortByWord(source, word, key.descending());
    }
    if (described.nulls() != 0) {
      sortByWord(source, NULL_WORD, key.nullsFirst());
    }
  }

  private int wordsOf(DeviceColumn column, long source) {
    if (column.type() != Type.BYTES) {
      return column.high() == 0 ? 1 : 2;
    }
    long result = job.allocateFilled(8, 0);
    job.launch(Library.SORT, "find_longest", rows, rows, source, result);
    long longest = job.read(result);
    if (longest > LONGEST_STRING) {
      throw new Declined(Reason.UNSUPPORTED, "a sort key has " + longest + " bytes");
    }
    return (int) (longest + Strings.BYTES_IN_A_SORT_WORD - 1) / Strings.BYTES_IN_A_SORT_WORD;
  }

  private void sortByWord(long source, int word, boolean reversed) {
    long differences = job.allocateFilled(8, 0);
    long[] arguments = {rows, source, word, reversed ? 1 : 0, positions, words, differences};
    job.launch(Library.SORT, "read_sort_words", rows, arguments);
    sortWords(job.read(differences));
  }

  private void sortWords(long differences) {
    for (long left = differences; left != 0; ) {
      int shift = Math.min(Long.numberOfTrailingZeros(left), Long.SIZE - Byte.SIZE);
      pass(shift);
      left &= ~(0xFFL << shift);
    }
  }

  private void pass(int shift) {
    long threads = 32 * tiles;
    long moved = sparePositions == 0 ? job.allocate(8L * rows) : sparePositions;
    job.launch(Library.SORT, "count_digits", threads, rows, tiles, shift, words, counts);
    Selecting.startScan(job, counts, DIGITS * tiles);
    long[] arguments = {rows, tiles, shift, words, positions, counts, spareWords, moved};
    job.launch(Library.SORT, "move_by_digit", threads, arguments);
    sparePositions = positions;
    positions = moved;
    long sorted = spareWords;
    spareWords = words;
    words = sorted;
  }
}
