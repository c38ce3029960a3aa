package dev.bellows.engine.term;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.IntConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Applies a function of one argument to its dictionary, once as many rows have used that as it has
 * entries. Byte strings come out with a dictionary too.
 */
final class ForEachEntry implements ColumnFunction.Instance {
  private final ColumnFunction.Instance function;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final BitSet left = new BitSet();
  private @Nullable Dictionary dictionary;
  private long rowsSeen;

  /** For each entry, and then for null. */
  private @Nullable Column results;

  ForEachEntry(ColumnFunction.Instance function) {
    this.function = function;
  }

  @Override
  public Column apply(Column[] arguments, int rows, IntConsumer leave) {
    Column ids = arguments[0];
    if (ids.dictionary != dictionary) {
      dictionary = ids.dictionary;
      rowsSeen = 0;
      results = null;
    }
    rowsSeen += rows;
    if (dictionary != null && results == null && rowsSeen >= dictionary.size()) {
      learn(dictionary);
    }
    if (dictionary == null || results == null) {
      return function.apply(arguments, rows, leave);
    }
    int[] entries = buffer.positions(rows);
    boolean anyLeft = !left.isEmpty();
    for (int row = 0; row < rows; row++) {
      entries[row] = ids.isNull(row) ? dictionary.size() : (int) ids.values[row];
      if (anyLeft && left.get(entries[row])) {
        leave.accept(row);
      }
    }
    return buffer.gather(results, entries, rows);
  }

  private void learn(Dictionary entries) {
    int count = entries.size() + 1;
    boolean[] nulls = new boolean[count];
    nulls[count - 1] = true;
    Column[] all = {Column.ofSlices(entries.bytes, Arrays.copyOf(entries.slices, count), nulls)};
    left.clear();
    try {
      results = keep(function.apply(all, count, left::set), count);
    } catch (TooLargeException e) {
      rowsSeen = Long.MIN_VALUE;
    }
  }

  private static Column keep(Column values, int count) {
    ColumnBuilder copy = new ColumnBuilder(values.type);
    copy.append(values, count);
    return values.type == Type.BYTES ? copy.view().asOwnDictionary(count) : copy.view();
  }
}
