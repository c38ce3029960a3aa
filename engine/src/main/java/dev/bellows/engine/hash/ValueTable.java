package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.EntryNotes;
import dev.bellows.kernel.column.Type;
import java.util.List;

/** Numbers one column's distinct values, looking each entry of a dictionary up only once. */
public final class ValueTable {
  private final KeyTable table;
  private final EntryNotes entries = new EntryNotes();
  private final ColumnBuffer missing = new ColumnBuffer();

  public ValueTable(Type type) {
    table = KeyTable.create(List.of(type));
  }

  public void insert(Column values, int count, int[] ids) {
    if (values.dictionary == null || !EntryNotes.suit(values)) {
      table.insert(new Batch(new Column[] {values}, count), ids);
      return;
    }
    // An entry's note is its id plus 1.
    int[] known = entries.of(values.dictionary);
    int nullEntry = values.dictionary.size();
    if (!lookUp(values, count, known, nullEntry, ids)) {
      learn(values, count, known, nullEntry, ids);
      lookUp(values, count, known, nullEntry, ids);
    }
  }

  private static boolean lookUp(Column values, int count, int[] known, int nullEntry, int[] ids) {
    int signs = 0;
    for (int row = 0; row < count; row++) {
      ids[row] = known[entryOf(values, row, nullEntry)] - 1;
      signs |= ids[row];
    }
    return signs >= 0;
  }

  private void learn(Column values, int count, int[] known, int nullEntry, int[] ids) {
    int[] rows = missing.positions(count);
    int found = 0;
    for (int row = 0; row < count; row++) {
      int entry = entryOf(values, row, nullEntry);
      if (known[entry] == 0) {
        known[entry] = -1;
        rows[found++] = row;
      }
    }
    table.insert(new Batch(new Column[] {missing.gather(values, rows, found)}, found), ids);
    for (int i = 0; i < found; i++) {
      known[entryOf(values, rows[i], nullEntry)] = ids[i] + 1;
    }
  }

  /** A null's word is zero. */
  private static int entryOf(Column values, int row, int nullEntry) {
    return (int) values.values[row] | (values.isNull(row) ? nullEntry : 0);
  }

  /** By id. */
  public Batch values() {
    return table.keys();
  }

  /** The byte strings that these ids stand for, with a dictionary. The result takes the array. */
  public Column stringsOf(long[] ids, int count) {
    Column known = values().columns[0];
    boolean[] nulls = known.nulls == null ? null : new boolean[count];
    for (int row = 0; nulls != null && row < count; row++) {
      nulls[row] = known.isNull((int) ids[row]);
      ids[row] = nulls[row] ? 0 : ids[row];
    }
    return Column.ofIds(Dictionary.of(known, table.size()), ids, nulls);
  }

  KeyTable table() {
    return table;
  }
}
