package dev.bellows.engine.sort;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.function.Strings;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stable sort of a table in memory. A key is read as a series of words that order as it does.
 * Rows are sorted by the first word, then each run of ties by the next, and so on through the keys.
 */
public final class TableSorter {
  /** Its words and row numbers, and their spares. */
  static final int BYTES_FOR_A_ROW = 24;

  /** The first word of a key that has nulls only tells them from values. */
  private static final int NULL_WORD = -1;

  /** Sorted rows, from which runs that tie on one word of one key are still to be taken. */
  private static final class Ties {
    private int from;
    private final int to;
    private final int key;
    private final int word;

    Ties(int from, int to, int key, int word) {
      this.from = from;
      this.to = to;
      this.key = key;
      this.word = word;
    }
  }

  private final Batch table;
  private final List<SortKey> keys;

  /** For each key with a small dictionary, words that order as its entries do. */
  private final long[][] ranks;

  private final WordSorter sorter;
  private final Deque<Ties> pending = new ArrayDeque<>();

  private TableSorter(Batch table, List<SortKey> keys) {
    this.table = table;
    this.keys = keys;
    sorter = new WordSorter(table.rows);
    ranks = new long[keys.size()][];
    Arrays.setAll(ranks, key -> ranksOf(columnOf(key).dictionary));
  }

  /** Gives the row numbers in order. */
  public static int[] sort(Batch table, List<SortKey> keys, Runnable checkCancelled) {
    TableSorter sorter = new TableSorter(table, keys);
    sorter.sortByKey(0, table.rows, 0);
    for (int step = 0; !sorter.pending.isEmpty(); step++) {
      if (step % Batch.MAX_ROWS == 0) {
        checkCancelled.run();
      }
      sorter.breakNextTie(sorter.pending.pop());
    }
    return sorter.sorter.rows;
  }

  /** Empty unless they would pay. */
  private long[] ranksOf(@Nullable Dictionary dictionary) {
    if (dictionary == null || dictionary.size() > table.rows / 4) {
      return new long[0];
    }
    Column entries = Column.ofSlices(dictionary.bytes, dictionary.slices, null);
    int[] order =
        sort(
            new Batch(new Column[] {entries}, dictionary.size()),
            List.of(new SortKey(0, false, true)),
            () -> {});
    long[] words = new long[order.length];
    for (int i = 1; i < order.length; i++) {
      words[order[i]] =
          words[order[i - 1]] + (entries.compare(order[i - 1], entries, order[i]) == 0 ? 0 : 1);
    }
    return words;
  }

  private void breakNextTie(Ties ties) {
    long[] words = sorter.words;
    int from = ties.from;
    while (from + 1 < ties.to && words[from] != words[from + 1]) {
      from++;
    }
    int to = from + 1;
    while (to < ties.to && words[to] == words[from]) {
      to++;
    }
    if (to < ties.to) {
      ties.from = to;
      pending.push(ties);
    }
    if (to - from < 2) {
      return;
    }
    boolean ranked = ranks[ties.key].length > 0 && ties.word == 0;
    if (!ranked && hasWordAfter(columnOf(ties.key), sorter.rows[from], ties.word)) {
      sortByWord(from, to, ties.key, ties.word + 1);
    } else {
      sortByKey(from, to, ties.key + 1);
    }
  }

  private Column columnOf(int key) {
    return table.columns[keys.get(key).column()];
  }

  private void sortByKey(int from, int to, int key) {
    if (key < keys.size() && to - from > 1) {
      sortByWord(from, to, key, columnOf(key).nulls == null ? 0 : NULL_WORD);
    }
  }

  private void sortByWord(int from, int to, int key, int word) {
    Column column = columnOf(key);
    boolean reversed = word == NULL_WORD ? keys.get(key).nullsFirst() : keys.get(key).descending();
    long invert = reversed ? -1 : 0;
    boolean plain = word == 0 && (column.type == Type.INT32 || column.type == Type.INT64);
    if (plain || (word == 0 && ranks[key].length > 0)) {
      readPlain(column.values, ranks[key], invert, from, to);
    } else {
      read(column, word, invert, from, to);
    }
    sorter.sort(from, to);
    if (!plain || key + 1 < keys.size()) {
      pending.push(new Ties(from, to, key, word));
    }
  }

  private void readPlain(long[] values, long[] entryRanks, long invert, int from, int to) {
    for (int i = from; i < to; i++) {
      long value = values[sorter.rows[i]];
      sorter.words[i] = (entryRanks.length == 0 ? value : entryRanks[(int) value]) ^ invert;
    }
  }

  private void read(Column column, int word, long invert, int from, int to) {
    for (int i = from; i < to; i++) {
      sorter.words[i] = wordOf(column, sorter.rows[i], word) ^ invert;
    }
  }

  private static long wordOf(Column column, int row, int word) {
    if (word == NULL_WORD) {
      return column.isNull(row) ? 1 : 0;
    }
    if (column.type == Type.BYTES) {
      return Strings.sortWord(column.bytes, column.slice(row), word);
    }
    if (column.high != null) {
      return word == 0 ? column.high[row] : column.values[row] ^ Long.MIN_VALUE;
    }
    return RowOrder.rank(column.values[row], column.type.isFloating());
  }

  private static boolean hasWordAfter(Column column, int row, int word) {
    if (word == NULL_WORD) {
      return !column.isNull(row);
    }
    return column.type == Type.BYTES
        ? Slices.length(column.slice(row)) > (word + 1L) * Strings.BYTES_IN_A_SORT_WORD
        : column.high != null && word == 0;
  }
}
