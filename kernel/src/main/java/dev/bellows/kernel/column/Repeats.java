package dev.bellows.kernel.column;

/**
 * Lets a builder of byte strings hold each entry of its input's dictionaries once. Whatever else is
 * appended to that builder is an entry for one row.
 */
final class Repeats {
  private final ColumnBuilder entries;
  private final EntryNotes places = new EntryNotes();
  private final ColumnBuffer buffer = new ColumnBuffer();

  /** Empty until a dictionary has come. */
  private final ColumnBuilder ids = new ColumnBuilder(Type.INT32);

  /** How many of the entries have their rows among the ids. */
  private int numbered;

  Repeats(ColumnBuilder entries) {
    this.entries = entries;
  }

  void append(Column source, int count) {
    if (source.dictionary == null || !EntryNotes.suit(source)) {
      entries.append(source, count);
      return;
    }
    numberSingles();
    int[] known = places.of(source.dictionary);
    long[] words = buffer.values(count);
    for (int row = 0; row < count; row++) {
      int entry = (int) source.values[row];
      if (known[entry] == 0) {
        long slice = source.dictionary.slices[entry];
        entries.appendBytes(source.bytes, Slices.start(slice), Slices.length(slice));
        known[entry] = entries.rows();
      }
      words[row] = source.isNull(row) ? 0 : known[entry] - 1;
    }
    ids.append(Column.ofNumbers(Type.INT32, words, source.nulls), count);
    numbered = entries.rows();
  }

  private void numberSingles() {
    Column known = entries.view();
    for (; numbered < entries.rows(); numbered++) {
      if (known.isNull(numbered)) {
        ids.appendNull();
      } else {
        ids.appendWord(numbered);
      }
    }
  }

  /** The bytes that the ids take, once all rows have one. */
  long retainedBytes() {
    return ids.rows() == 0 ? 0 : ids.retainedBytes() + 16L * entries.rows();
  }

  Column view() {
    if (ids.rows() == 0) {
      return entries.view();
    }
    numberSingles();
    Column words = ids.view();
    return Column.ofIds(Dictionary.of(entries.view(), entries.rows()), words.values, words.nulls);
  }

  void clear() {
    ids.clear();
    places.forget();
    numbered = 0;
  }
}
