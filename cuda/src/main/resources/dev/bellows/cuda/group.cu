// Finds each row's group with a hash table. Needs passes(batch, row), the row functions wordHash,
// bytesHash and bytesEqual, and KEYS(X) to call X(Words or Bytes, expression) for each key.
//
// A slot holds only the first row of its group, its leader. Keys are computed again from that row
// to compare them, so one atomic claims a slot and no thread waits for another. Groups are numbered
// in their leaders' order, which makes the result the same on every run.

struct Words {
  DEVICE static i32 hash(Value key, i32 seed) { return wordHash(key.word, seed); }
  DEVICE static bool equal(Value a, Value b) {
    return a.isNull == b.isNull && a.word == b.word && a.high == b.high;
  }
};

// Different slices may hold the same bytes, even in a dictionary.
struct Bytes {
  DEVICE static i32 hash(Value key, i32 seed) { return bytesHash(key.bytes, key.word, seed); }
  DEVICE static bool equal(Value a, Value b) {
    return a.isNull == b.isNull &&
           (a.word == b.word || bytesEqual(a.bytes, a.word, b.bytes, b.word));
  }
};

DEVICE u32 hashKeys(const Batch& batch, i64 row) {
  // Not Spark's seed of 42, under which a partition's rows all share some bits.
  i32 hash = 0x2545f491;
#define HASH(Kind, key) hash = Kind::hash(key(batch, row), hash);
  KEYS(HASH)
  return hash;
}

DEVICE bool sameKeys(const Batch& batch, i64 row, i64 other) {
#define EQUAL(Kind, key) Kind::equal(key(batch, row), key(batch, other)) &&
  return KEYS(EQUAL) true;
}

// The table has more slots than the batch has rows, so the probe ends.
DEVICE u32 insert(const Batch& batch, u32* leaders, u32 mask, u32 row) {
  for (u32 slot = hashKeys(batch, row) & mask;; slot = (slot + 1) & mask) {
    u32 leader = *(volatile u32*)&leaders[slot];
    if (leader == NONE) leader = atomicCAS(&leaders[slot], NONE, row);
    if (leader == NONE) return slot;
    if (sameKeys(batch, row, leader)) {
      if (row < leader) atomicMin(&leaders[slot], row);
      return slot;
    }
  }
}

extern "C" __global__ void find_slots(const Batch* __restrict__ batch, u32* leaders, u64 mask,
                                      u32* slots) {
  FOR_EACH(row, batch->rows) {
    slots[row] = passes(*batch, row) ? insert(*batch, leaders, mask, row) : NONE;
  }
}

extern "C" __global__ void choose_leaders(const Batch* __restrict__ batch, const u32* leaders,
                                          const u32* slots, Selection* selection) {
  choose(*batch, selection,
         [=](i64 row) { return slots[row] != NONE && leaders[slots[row]] == row; });
}

// Replaces each row's slot with its group.
extern "C" __global__ void number_groups(const Batch* __restrict__ batch, const u32* leaders,
                                         u32* slots, const Selection* selection) {
  FOR_EACH(row, batch->rows) {
    if (slots[row] != NONE) slots[row] = position(selection, leaders[slots[row]]);
  }
}
