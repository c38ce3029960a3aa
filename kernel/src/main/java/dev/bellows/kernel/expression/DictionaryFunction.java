package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An expression of one byte string column, run once for each entry of its dictionary as soon as
 * that many rows have used it.
 */
final class DictionaryFunction {
  private final int ordinal;
  private final KernelRunner runner;
  private final ColumnBuffer output = new ColumnBuffer();
  private final ColumnBuffer ids = new ColumnBuffer();
  private @Nullable Dictionary seen;
  private long rowsSeen;
  private @Nullable Dictionary known;
  private boolean knownWithNull;
  private @Nullable Column results;
  private @Nullable Dictionary stringResults;

  DictionaryFunction(Expression expression, int ordinal) {
    this.ordinal = ordinal;
    runner = new KernelRunner(expression);
  }

  boolean hasDictionary(Column[] columns) {
    return columns[ordinal].dictionary != null;
  }

  /** Null if a row or an entry is left unfinished. */
  @Nullable Column evaluate(Column[] columns, int rows) {
    Column column = columns[ordinal];
    Dictionary dictionary = column.dictionary;
    rowsSeen = dictionary == seen ? rowsSeen + rows : rows;
    seen = dictionary;
    if (dictionary == null || rowsSeen < dictionary.size()) {
      known = null;
      Column result = runner.run(columns, rows);
      return runner.leftUnfinished() ? null : result;
    }
    if (dictionary != known || (column.nulls != null && !knownWithNull)) {
      learn(dictionary, column.nulls != null);
    }
    if (results == null) {
      return null;
    }
    if (stringResults != null && column.nulls == null) {
      return Column.ofIds(stringResults, column.values, null);
    }
    return output.lookUp(results, idsWithNull(column, dictionary.size(), rows), rows);
  }

  /** Null, where it occurs, is one more entry after the others. */
  private void learn(Dictionary dictionary, boolean withNull) {
    int entries = dictionary.size() + (withNull ? 1 : 0);
    boolean[] nulls = withNull ? new boolean[entries] : null;
    if (nulls != null) {
      nulls[entries - 1] = true;
    }
    Column[] columns = new Column[ordinal + 1];
    columns[ordinal] =
        Column.ofSlices(dictionary.bytes, Arrays.copyOf(dictionary.slices, entries), nulls);
    Column computed = runner.run(columns, entries);
    known = dictionary;
    knownWithNull = withNull;
    results = runner.leftUnfinished() ? null : computed;
    stringResults =
        computed.type == Type.BYTES && computed.nulls == null
            ? Dictionary.of(computed, entries)
            : null;
  }

  private long[] idsWithNull(Column column, int nullId, int rows) {
    if (column.nulls == null) {
      return column.values;
    }
    long[] result = ids.values(rows);
    for (int row = 0; row < rows; row++) {
      result[row] = column.nulls[row] ? nullId : column.values[row];
    }
    return result;
  }
}
