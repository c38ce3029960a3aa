package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.EntryNotes;
import dev.bellows.kernel.column.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Numbers distinct keys from 0. A column of byte strings that starts with a dictionary is numbered
 * by itself first, so that the whole key is words, and it comes out with a dictionary again.
 */
public final class GroupKeys {
  private final List<Type> types;
  private final @Nullable ValueTable[] strings;
  private final ColumnBuffer[] buffers;
  private final KeyRuns runs = new KeyRuns();
  private KeyTable table;

  public GroupKeys(List<Type> types) {
    this.types = types;
    strings = new ValueTable[types.size()];
    buffers = ColumnBuffer.array(types.size());
    table = KeyTable.create(types);
  }

  public void insert(Batch keys, int[] ids) {
    if (keys.rows == 0) {
      return;
    } else if (table.size() == 0) {
      start(keys);
    }
    Batch firsts = strings.length > 1 ? runs.shorten(keys) : null;
    number(firsts == null ? keys : firsts, ids);
    if (firsts != null) {
      runs.spread(ids, firsts.rows, keys.rows);
    }
  }

  private void number(Batch keys, int[] ids) {
    if (strings.length == 1 && strings[0] != null) {
      strings[0].insert(keys.columns[0], keys.rows, ids);
      return;
    }
    Column[] columns = keys.columns.clone();
    for (int i = 0; i < columns.length; i++) {
      ValueTable values = strings[i];
      if (values != null) {
        values.insert(columns[i], keys.rows, ids);
        columns[i] = widened(ids, keys.rows, buffers[i]);
      }
    }
    table.insert(new Batch(columns, keys.rows), ids);
  }

  private void start(Batch keys) {
    List<Type> numbered = new ArrayList<>(types);
    for (int i = 0; i < strings.length; i++) {
      if (EntryNotes.suit(keys.columns[i]) || (strings.length == 1 && types.get(i) == Type.BYTES)) {
        strings[i] = new ValueTable(Type.BYTES);
        numbered.set(i, Type.INT32);
      }
    }
    table =
        strings.length == 1 && strings[0] != null ? strings[0].table() : KeyTable.create(numbered);
  }

  private static Column widened(int[] ids, int rows, ColumnBuffer buffer) {
    long[] words = buffer.values(rows);
    for (int row = 0; row < rows; row++) {
      words[row] = ids[row];
    }
    return Column.ofNumbers(Type.INT32, words, null);
  }

  public int size() {
    return table.size();
  }

  /** By id. They are put together anew for each call. */
  public Batch keys() {
    Batch keys = table.keys();
    for (int i = 0; strings.length > 1 && i < strings.length; i++) {
      ValueTable values = strings[i];
      if (values != null) {
        keys.columns[i] =
            values.stringsOf(Arrays.copyOf(keys.columns[i].values, keys.rows), keys.rows);
      }
    }
    return keys;
  }

  public long retainedBytes() {
    return tables().mapToLong(KeyTable::retainedBytes).sum();
  }

  public long largestArrayBytes() {
    return tables().mapToLong(KeyTable::largestArrayBytes).max().orElseThrow();
  }

  private Stream<KeyTable> tables() {
    Stream<KeyTable> own = Stream.of(strings).flatMap(Stream::ofNullable).map(ValueTable::table);
    return strings.length == 1 ? Stream.of(table) : Stream.concat(Stream.of(table), own);
  }
}
