package dev.bellows.engine.hash;

import dev.bellows.engine.block.Range;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Finds the groups of keys that have few possible values, by their place in the product of their
 * dictionaries and ranges. Only a combination not yet seen goes to the table.
 */
public final class SmallDomainIndex {
  private static final int MAX_COMBINATIONS = 1 << 16;

  private final @Nullable Dictionary[] dictionaries;
  private final Range[] ranges;
  private final int[] combinations = new int[Batch.MAX_ROWS];
  private final int[] missing = new int[Batch.MAX_ROWS];
  private final BatchBuffer missingKeys = new BatchBuffer();

  /** The group plus 1; 0 if unknown. */
  private int[] groupOf = {};

  /** Batches to pass over, so that keys with large domains pay little for the attempts. */
  private int pause;

  public SmallDomainIndex(int keyCount) {
    dictionaries = new Dictionary[keyCount];
    ranges = new Range[keyCount];
    Arrays.fill(ranges, Range.EMPTY);
  }

  /** False if these keys do not suit the index. */
  public boolean tryInsert(Batch keys, KeyTable table, int[] groups) {
    if (pause > 0) {
      pause--;
      return false;
    }
    if (!cover(keys)) {
      pause = 64;
      Arrays.fill(ranges, Range.EMPTY);
      Arrays.fill(dictionaries, null);
      return false;
    }
    Arrays.fill(combinations, 0, keys.rows, 0);
    for (int i = 0; i < ranges.length; i++) {
      combine(keys.columns[i], ranges[i], keys.rows);
    }
    if (!lookUp(keys.rows, groups)) {
      learn(keys, table, groups);
      lookUp(keys.rows, groups);
    }
    return true;
  }

  private boolean cover(Batch keys) {
    long size = 1;
    boolean changed = false;
    for (int i = 0; i < ranges.length && size <= MAX_COMBINATIONS; i++) {
      Column column = keys.columns[i];
      if (column.high != null || (column.type == Type.BYTES && column.dictionary == null)) {
        return false;
      }
      Range range =
          column.dictionary == null
              ? ranges[i].union(Range.of(column.values, keys.rows))
              : new Range(0, column.dictionary.size() - 1L);
      if (!range.spansAtMost(MAX_COMBINATIONS)) {
        return false;
      }
      changed |=
          column.dictionary != dictionaries[i]
              || range.minimum() != ranges[i].minimum()
              || range.maximum() != ranges[i].maximum();
      dictionaries[i] = column.dictionary;
      ranges[i] = range;
      size *= places(range);
    }
    if (changed && size <= MAX_COMBINATIONS) {
      groupOf = new int[(int) size];
    }
    return size <= MAX_COMBINATIONS;
  }

  /** The last place is for null. */
  private static int places(Range range) {
    return (int) (range.maximum() - range.minimum()) + 2;
  }

  private void combine(Column column, Range range, int rows) {
    int places = places(range);
    long minimum = range.minimum();
    long[] values = column.values;
    if (column.nulls == null) {
      for (int row = 0; row < rows; row++) {
        combinations[row] = combinations[row] * places + (int) (values[row] - minimum);
      }
    } else {
      for (int row = 0; row < rows; row++) {
        int place = column.nulls[row] ? places - 1 : (int) (values[row] - minimum);
        combinations[row] = combinations[row] * places + place;
      }
    }
  }

  private boolean lookUp(int rows, int[] groups) {
    int signs = 0;
    for (int row = 0; row < rows; row++) {
      groups[row] = groupOf[combinations[row]] - 1;
      signs |= groups[row];
    }
    return signs >= 0;
  }

  private void learn(Batch keys, KeyTable table, int[] groups) {
    int count = 0;
    for (int row = 0; row < keys.rows; row++) {
      if (groupOf[combinations[row]] == 0) {
        groupOf[combinations[row]] = -1;
        missing[count++] = row;
      }
    }
    table.insert(missingKeys.gather(keys, missing, count), groups);
    for (int i = 0; i < count; i++) {
      groupOf[combinations[missing[i]]] = groups[i] + 1;
    }
  }
}
