package dev.bellows.engine.hash;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.Strings;
import java.util.List;

/** Keys of any columns, kept beside an open-addressed index of their hashes. */
final class RowKeyTable implements KeyTable {
  private static final long TAG = 0xFFFFFFFF00000000L;
  private static final int CACHED_SLOTS = 1 << 16;

  private final BatchBuilder keys;
  private final KeyHasher insertHasher = new KeyHasher();
  private final ColumnBuffer freshRows = new ColumnBuffer();
  private final BatchBuffer freshKeys = new BatchBuffer();
  private Column[] stored;

  // Slot: [upper half of the hash:32][id plus 1:32]. A slot's home is its upper bits.
  private long[] slots = new long[2];
  private int shift = 63;

  /** Keeps the loads that warm the cache from being optimised away. */
  @SuppressWarnings("unused")
  private long touched;

  RowKeyTable(List<Type> types) {
    keys = new BatchBuilder(types);
    stored = keys.view().columns;
  }

  /** These keys get their rows for ids. */
  static KeyTable ofDistinct(List<Type> types, Batch distinct) {
    RowKeyTable table = new RowKeyTable(types);
    table.expect(distinct);
    long[] hashes = new KeyHasher().hash(distinct);
    for (int row = 0; row < distinct.rows; row++) {
      table.slots[table.nextWithTag((int) (hashes[row] >>> table.shift), 0, false)] =
          (hashes[row] & TAG) | (row + 1);
    }
    table.keys.append(distinct);
    table.stored = table.keys.view().columns;
    return table;
  }

  @Override
  public void expect(Batch batch) {
    long needed = 2L * (size() + (long) batch.rows);
    if (needed <= slots.length) {
      return;
    }
    long[] old = slots;
    shift = Long.numberOfLeadingZeros(needed);
    slots = new long[Math.toIntExact(1L << (64 - shift))];
    for (long entry : old) {
      if (entry != 0) {
        slots[nextWithTag((int) (entry >>> shift), 0, false)] = entry;
      }
    }
  }

  /**
   * First takes each row for the first key with its hash, adding those that have none. Then checks
   * that guess a column at a time, and looks again for the very few rows where it was wrong.
   */
  @Override
  public void insert(Batch batch, int[] ids) {
    expect(batch);
    long[] hashes = hash(batch, insertHasher);
    int[] fresh = freshRows.positions(batch.rows);
    int added = claimSlots(hashes, batch.rows, ids, fresh);
    keys.append(added == batch.rows ? batch : freshKeys.gather(batch, fresh, added));
    stored = keys.view().columns;
    if (added < batch.rows && !allMatch(batch, ids)) {
      for (int row = 0; row < batch.rows; row++) {
        int slot = slotOf(batch, row, hashes[row]);
        if (slots[slot] == 0) {
          keys.appendRow(batch.columns, row);
          slots[slot] = (hashes[row] & TAG) | size();
          stored = keys.view().columns;
        }
        ids[row] = idAt(slot);
      }
    }
  }

  /** Lists the rows that found an empty slot, and counts them. */
  private int claimSlots(long[] hashes, int rows, int[] ids, int[] fresh) {
    int first = size();
    int added = 0;
    for (int row = 0; row < rows; row++) {
      int slot = nextWithTag((int) (hashes[row] >>> shift), hashes[row], true);
      if (slots[slot] == 0) {
        fresh[added++] = row;
        slots[slot] = (hashes[row] & TAG) | (first + added);
      }
      ids[row] = idAt(slot);
    }
    return added;
  }

  @Override
  public void find(Batch batch, KeyHasher hasher, int[] ids) {
    long[] hashes = hash(batch, hasher);
    for (int row = 0; row < batch.rows; row++) {
      ids[row] = idAt(nextWithTag((int) (hashes[row] >>> shift), hashes[row], true));
    }
    if (!allMatch(batch, ids)) {
      for (int row = 0; row < batch.rows; row++) {
        ids[row] = idAt(slotOf(batch, row, hashes[row]));
      }
    }
  }

  @Override
  public int size() {
    return keys.rows();
  }

  @Override
  public Batch keys() {
    return keys.view();
  }

  @Override
  public long retainedBytes() {
    return keys.retainedBytes() + 8L * slots.length;
  }

  @Override
  public long largestArrayBytes() {
    return Math.max(keys.largestArrayBytes(), 8L * slots.length);
  }

  private long[] hash(Batch batch, KeyHasher hasher) {
    long[] hashes = hasher.hash(batch);
    if (slots.length > CACHED_SLOTS) {
      long sum = 0;
      for (int row = 0; row < batch.rows; row++) {
        sum += slots[(int) (hashes[row] >>> shift)];
      }
      touched = sum;
    }
    return hashes;
  }

  private int idAt(int slot) {
    return (int) slots[slot] - 1;
  }

  /** The first slot from here that is empty or, if tags count, has the hash's tag. */
  private int nextWithTag(int from, long hash, boolean tagsCount) {
    int slot = from;
    while (slots[slot] != 0 && !(tagsCount && ((slots[slot] ^ hash) & TAG) == 0)) {
      slot = (slot + 1) & (slots.length - 1);
    }
    return slot;
  }

  private int slotOf(Batch batch, int row, long hash) {
    int slot = nextWithTag((int) (hash >>> shift), hash, true);
    while (slots[slot] != 0 && !matches(batch, row, idAt(slot))) {
      slot = nextWithTag((slot + 1) & (slots.length - 1), hash, true);
    }
    return slot;
  }

  private boolean matches(Batch batch, int row, int id) {
    for (int i = 0; i < stored.length; i++) {
      if (!equal(batch.columns[i], row, stored[i], id)) {
        return false;
      }
    }
    return true;
  }

  private boolean allMatch(Batch batch, int[] ids) {
    for (int i = 0; i < stored.length; i++) {
      if (!allMatch(batch.columns[i], batch.rows, stored[i], ids)) {
        return false;
      }
    }
    return true;
  }

  private static boolean allMatch(Column column, int rows, Column known, int[] ids) {
    if (isPlainWords(column) && isPlainWords(known)) {
      long differences = 0;
      for (int row = 0; row < rows; row++) {
        int id = ids[row];
        differences |= (column.values[row] ^ known.values[Math.max(id, 0)]) & ~(id >> 31);
      }
      return differences == 0;
    }
    for (int row = 0; row < rows; row++) {
      if (ids[row] != ABSENT && !equal(column, row, known, ids[row])) {
        return false;
      }
    }
    return true;
  }

  private static boolean isPlainWords(Column column) {
    return column.type != Type.BYTES && column.nulls == null && column.high == null;
  }

  private static boolean equal(Column column, int row, Column known, int id) {
    if (column.isNull(row) || known.isNull(id)) {
      return column.isNull(row) == known.isNull(id);
    }
    return column.type == Type.BYTES
        ? Strings.equal(column.bytes, column.slice(row), known.bytes, known.values[id])
        : column.values[row] == known.values[id] && column.highWord(row) == known.highWord(id);
  }
}
