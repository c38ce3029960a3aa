package dev.bellows.engine.hash;

import dev.bellows.engine.block.Range;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Keys of several one-word columns, packed into one word for as long as their ranges allow. */
final class PackedKeyTable implements KeyTable {
  private static final int MAX_BITS = Long.SIZE - 2;

  private final List<Type> types;
  private final KeyHasher insertScratch = new KeyHasher();

  /** Empty before the first keys, and once they have outgrown a word. */
  private List<KeyField> fields = List.of();

  private KeyTable table = new WordKeyTable(Type.INT64);
  private boolean outgrown;

  PackedKeyTable(List<Type> types) {
    this.types = types;
  }

  @Override
  public void expect(Batch keys) {
    Batch packed = packToFit(keys, new KeyHasher());
    table.expect(packed);
  }

  @Override
  public void insert(Batch keys, int[] ids) {
    Batch packed = packToFit(keys, insertScratch);
    table.insert(packed, ids);
  }

  @Override
  public void find(Batch keys, KeyHasher hasher, int[] ids) {
    table.find(pack(keys, hasher), hasher, ids);
  }

  /** May replace the table. */
  private Batch packToFit(Batch keys, KeyHasher scratch) {
    Batch packed = pack(keys, scratch);
    if (outgrown || (!fields.isEmpty() && allFit(packed))) {
      return packed;
    }
    widen(keys);
    return pack(keys, scratch);
  }

  private Batch pack(Batch keys, KeyHasher scratch) {
    if (outgrown) {
      return keys;
    }
    long[] words = scratch.zeros(keys.rows);
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).pack(keys.columns[i], keys.rows, words);
    }
    return new Batch(new Column[] {Column.ofNumbers(Type.INT64, words, null)}, keys.rows);
  }

  private static boolean allFit(Batch packed) {
    long[] words = packed.columns[0].values;
    long all = 0;
    for (int row = 0; row < packed.rows; row++) {
      all |= words[row];
    }
    return all >= 0;
  }

  private void widen(Batch incoming) {
    Batch known = keys();
    List<KeyField> wider = new ArrayList<>();
    int end = 0;
    for (int i = 0; i < types.size(); i++) {
      Column column = incoming.columns[i];
      Range range = Range.of(column, incoming.rows).union(Range.of(known.columns[i], known.rows));
      wider.add(
          fields.isEmpty()
              ? KeyField.covering(range, column.nulls != null, end)
              : fields.get(i).widened(range, column.nulls != null, end));
      end = wider.get(i).end();
    }
    outgrown = end > MAX_BITS;
    fields = outgrown ? List.of() : wider;
    table =
        outgrown
            ? RowKeyTable.ofDistinct(types, known)
            : WordKeyTable.ofDistinct(pack(known, new KeyHasher()));
  }

  @Override
  public int size() {
    return table.size();
  }

  @Override
  public Batch keys() {
    if (fields.isEmpty()) {
      return outgrown ? table.keys() : new BatchBuilder(types).view();
    }
    long[] words = table.keys().columns[0].values;
    Column[] columns = new Column[fields.size()];
    Arrays.setAll(columns, i -> fields.get(i).unpack(types.get(i), words, size()));
    return new Batch(columns, size());
  }

  /** With room for the keys to be unpacked. */
  @Override
  public long retainedBytes() {
    return table.retainedBytes() + 8L * fields.size() * size();
  }

  @Override
  public long largestArrayBytes() {
    return table.largestArrayBytes();
  }
}
