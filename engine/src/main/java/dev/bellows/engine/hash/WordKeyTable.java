package dev.bellows.engine.hash;

import dev.bellows.engine.block.Range;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.KeyHashes;

/** Keys of one word: indexed directly while they are dense, and hashed otherwise. */
final class WordKeyTable implements KeyTable {
  private static final int ALWAYS_DENSE = 1 << 16;
  private static final int MAX_DENSE = 1 << 27;
  private static final int DENSE_SLOTS_FOR_A_KEY = 16;
  private static final int CACHED_SLOTS = 1 << 16;

  private final ColumnBuilder keys;
  private int nullId = ABSENT;

  // Dense: direct[key - base] is the id plus 1. Hashed: pairs of [key][id plus 1].
  private int[] direct = {};
  private long base;
  private long[] slots = {};
  private int shift;

  /** Keeps the loads that warm the cache from being optimised away. */
  @SuppressWarnings("unused")
  private long touched;

  WordKeyTable(Type type) {
    keys = new ColumnBuilder(type);
  }

  /** These keys, of which none is null, get their rows for ids. */
  static KeyTable ofDistinct(Batch words) {
    WordKeyTable table = new WordKeyTable(Type.INT64);
    table.keys.append(words.columns[0], words.rows);
    if (words.rows > 0) {
      table.rebuild(Range.EMPTY, words.rows);
    }
    return table;
  }

  @Override
  public void expect(Batch batch) {
    long needed = (long) size() + batch.rows;
    if (2 * needed <= slots.length / 2) {
      return;
    }
    Range range = Range.of(batch.columns[0], batch.rows);
    if (slots.length > 0 || !coversDirectly(range)) {
      rebuild(range, needed);
    }
  }

  @Override
  public void insert(Batch batch, int[] ids) {
    expect(batch);
    Column column = batch.columns[0];
    touch(column.values, batch.rows);
    if (column.nulls != null) {
      for (int row = 0; row < batch.rows; row++) {
        ids[row] = column.nulls[row] ? insertNull() : insertWord(column.values[row]);
      }
    } else if (slots.length == 0) {
      for (int row = 0; row < batch.rows; row++) {
        ids[row] = insertDirect(column.values[row]);
      }
    } else {
      for (int row = 0; row < batch.rows; row++) {
        ids[row] = insertHashed(column.values[row]);
      }
    }
  }

  @Override
  public void find(Batch batch, KeyHasher hasher, int[] ids) {
    Column column = batch.columns[0];
    if (slots.length == 0) {
      findDirect(column.values, batch.rows, ids);
    } else {
      touch(column.values, batch.rows);
      for (int row = 0; row < batch.rows; row++) {
        ids[row] = (int) slots[slotOf(column.values[row]) + 1] - 1;
      }
    }
    if (column.nulls != null) {
      for (int row = 0; row < batch.rows; row++) {
        ids[row] = column.nulls[row] ? nullId : ids[row];
      }
    }
  }

  @Override
  public int size() {
    return keys.rows();
  }

  @Override
  public Batch keys() {
    return new Batch(new Column[] {keys.view()}, size());
  }

  @Override
  public long retainedBytes() {
    return keys.retainedBytes() + 4L * direct.length + 8L * slots.length;
  }

  @Override
  public long largestArrayBytes() {
    return Math.max(4L * direct.length, 8L * slots.length);
  }

  private void findDirect(long[] words, int rows, int[] ids) {
    int[] table = direct;
    for (int row = 0; row < rows; row++) {
      long offset = words[row] - base;
      ids[row] = offset >= 0 && offset < table.length ? table[(int) offset] - 1 : ABSENT;
    }
  }

  private int insertNull() {
    if (nullId == ABSENT) {
      nullId = size();
      keys.appendNull();
    }
    return nullId;
  }

  private int insertWord(long key) {
    return slots.length == 0 ? insertDirect(key) : insertHashed(key);
  }

  private int insertDirect(long key) {
    int offset = (int) (key - base);
    if (direct[offset] == 0) {
      keys.appendWord(key);
      direct[offset] = size();
    }
    return direct[offset] - 1;
  }

  private int insertHashed(long key) {
    int slot = slotOf(key);
    if (slots[slot + 1] == 0) {
      keys.appendWord(key);
      slots[slot] = key;
      slots[slot + 1] = size();
    }
    return (int) slots[slot + 1] - 1;
  }

  private int homeOf(long key) {
    return (int) (KeyHashes.mix(key) >>> shift) << 1;
  }

  /** The slot that holds the key, or the empty one where it belongs. */
  private int slotOf(long key) {
    int slot = homeOf(key);
    while (slots[slot] != key && slots[slot + 1] != 0) {
      slot = (slot + 2) & (slots.length - 1);
    }
    return slot;
  }

  /** With no branch between them, these cache misses overlap. */
  private void touch(long[] words, int rows) {
    if (slots.length > CACHED_SLOTS) {
      long sum = 0;
      for (int row = 0; row < rows; row++) {
        sum += slots[homeOf(words[row])];
      }
      touched = sum;
    }
  }

  private boolean coversDirectly(Range range) {
    return range.minimum() > range.maximum()
        || (range.minimum() >= base && new Range(base, range.maximum()).spansAtMost(direct.length));
  }

  private void rebuild(Range incoming, long needed) {
    Column known = keys.view();
    Range old = Range.of(known, size());
    Range range = incoming.union(old);
    long[] oldSlots = slots;
    direct = new int[0];
    slots = new long[0];
    if (range.spansAtMost(Math.min(MAX_DENSE, ALWAYS_DENSE + DENSE_SLOTS_FOR_A_KEY * needed))) {
      allocateDirect(range, range.minimum() < old.minimum());
    } else {
      int bits = 64 - Long.numberOfLeadingZeros(2 * needed);
      slots = new long[Math.toIntExact(2L << bits)];
      shift = 64 - bits;
    }
    if (oldSlots.length > 0) {
      placeInOrderOfHash(oldSlots);
    } else {
      placeInOrderOfId(known);
    }
  }

  /** A slot's home is its hash's upper bits, so this fills the new slots from first to last. */
  private void placeInOrderOfHash(long[] oldSlots) {
    for (int slot = 0; slot < oldSlots.length; slot += 2) {
      if (oldSlots[slot + 1] != 0) {
        place(oldSlots[slot], (int) oldSlots[slot + 1] - 1);
      }
    }
  }

  private void placeInOrderOfId(Column known) {
    for (int id = 0; id < size(); id++) {
      if (id != nullId) {
        place(known.values[id], id);
      }
    }
  }

  /** A table that has had to grow will grow again, likely the same way, so it gets room to. */
  private void allocateDirect(Range range, boolean growsDown) {
    int span = (int) (range.maximum() - range.minimum() + 1);
    int spare = size() == 0 ? 0 : span;
    int below = growsDown ? spare - spare / 4 : spare / 4;
    direct = new int[span + spare];
    base = Math.max(range.minimum(), Long.MIN_VALUE + below) - below;
  }

  private void place(long key, int id) {
    if (slots.length == 0) {
      direct[(int) (key - base)] = id + 1;
    } else {
      int slot = slotOf(key);
      slots[slot] = key;
      slots[slot + 1] = id + 1L;
    }
  }
}
