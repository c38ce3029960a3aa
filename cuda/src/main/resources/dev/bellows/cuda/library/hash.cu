// Hash tables for grouping and joining, join filters, and Spark's hash partitioning.
//
// A slot holds only the first row of its key, the leader, through which keys are compared. So one
// atomic claims a slot, and no thread waits for another. Groups are numbered in their leaders'
// order, which makes the result the same on every run.

DEVICE u64 hashKey(const Column& column, Value key, i64 seed) {
  if (column.type == BYTES) return hashBytes(seed, key.bytes, key.word);
  return add(mixWord(add(seed, key.word)), mixWord(key.high ^ key.word >> 63));
}

DEVICE u32 homeOf(const Column* keys, i64 keyCount, i64 row, u32 mask) {
  u64 hash = 0;
  for (i64 key = 0; key < keyCount; key++) hash = hashKey(keys[key], load(keys[key], row), hash);
  return hash >> 32 & mask;
}

// Different slices may hold the same bytes, even in a dictionary.
DEVICE bool sameKeys(const Column* left, i64 leftRow, const Column* right, i64 rightRow, i64 count) {
  for (i64 key = 0; key < count; key++) {
    Value a = load(left[key], leftRow), b = load(right[key], rightRow);
    bool same = a.word == b.word && a.high == b.high;
    if (left[key].type == BYTES && !(same && a.bytes.data == b.bytes.data)) {
      same = bytesEqual(a.bytes, a.word, b.bytes, b.word);
    }
    if (!same || a.isNull != b.isNull) return false;
  }
  return true;
}

// The table has more slots than there are rows, so each probe ends.
extern "C" __global__ void insert_keys(i64 rows, const Column* __restrict__ keys, i64 keyCount,
                                       u32* leaders, u64 mask, i64* slots) {
  FOR_EACH(row, rows) {
    u32 slot = homeOf(keys, keyCount, row, mask);
    for (;; slot = (slot + 1) & mask) {
      u32 leader = *(volatile u32*)&leaders[slot];
      if (leader == NONE) leader = atomicCAS(&leaders[slot], NONE, (u32)row);
      if (leader == NONE) break;
      if (sameKeys(keys, row, keys, leader, keyCount)) {
        if (row < leader) atomicMin(&leaders[slot], (u32)row);
        break;
      }
    }
    slots[row] = slot;
  }
}

extern "C" __global__ void choose_leaders(i64 rows, u32* bits, u32* counts, const u32* leaders,
                                          const i64* slots) {
  choose(rows, {bits, counts}, [=](i64 row) { return leaders[slots[row]] == row; });
}

// Replaces each row's slot with its group.
extern "C" __global__ void number_groups(i64 rows, u32* bits, u32* counts, const u32* leaders,
                                         i64* slots) {
  FOR_EACH(row, rows) slots[row] = chosenBefore({bits, counts}, leaders[slots[row]]);
}

// Where keys repeat, a group's rows are members[starts[group]] up to the next group's.
struct Index {
  const Column* keys;
  i64 keyCount;
  const u32* leaders;
  u64 mask;
  const i64* groupOfRow;
  const i64* starts;
  const i64* members;
};

DEVICE u32 findLeader(const Index& index, const Column* keys, i64 row) {
  for (i64 key = 0; key < index.keyCount; key++) {
    if (keys[key].nulls && keys[key].nulls[row]) return NONE;
  }
  for (u32 slot = homeOf(keys, index.keyCount, row, index.mask);; slot = (slot + 1) & index.mask) {
    u32 leader = index.leaders[slot];
    if (leader == NONE || sameKeys(keys, row, index.keys, leader, index.keyCount)) return leader;
  }
}

extern "C" __global__ void probe_keys(Index index, i64 rows, const Column* __restrict__ keys,
                                      u32* found, u32* counts) {
  FOR_EACH(row, rows) {
    u32 leader = found[row] = findLeader(index, keys, row);
    u32 count = leader != NONE;
    if (count && index.starts) {
      const i64* start = index.starts + index.groupOfRow[leader];
      count = start[1] - start[0];
    }
    counts[row] = count;
  }
}

extern "C" __global__ void list_pairs(Index index, i64 rows, const u32* found, const u32* before,
                                      i64* __restrict__ probeRows, i64* __restrict__ buildRows) {
  FOR_EACH(row, rows) {
    u32 leader = found[row];
    if (leader == NONE) continue;
    const i64* start = index.starts ? index.starts + index.groupOfRow[leader] : nullptr;
    i64 first = start ? start[0] : 0, end = start ? start[1] : 1;
    for (i64 member = first, pair = before[row]; member < end; member++, pair++) {
      probeRows[pair] = row;
      buildRows[pair] = start ? index.members[member] : leader;
    }
  }
}

// The layouts are those of KeySet.java.
extern "C" __global__ void choose_members(i64 rows, u32* bits, u32* counts,
                                          const Column* __restrict__ column, const u64* words,
                                          i64 size, i64 isBitmap, i64 minimum) {
  choose(rows, {bits, counts}, [=](i64 row) -> bool {
    Value key = load(*column, row);
    if (key.isNull) return false;
    if (isBitmap) {
      u64 offset = (u64)key.word - minimum;
      return offset / 64 < size && words[offset / 64] >> offset % 64 & 1;
    }
    i64 hash = hashKey(*column, key, 0);
    return !(bloomBits(hash) & ~words[bloomWord(hash, size)]);
  });
}

DEVICE i32 murmur(Type type, Value key, i32 seed) {
  switch (type) {
    case INT32: return murmurInt(key.word, seed);
    case INT64: return murmurLong(key.word, seed);
    case FLOAT32: return murmurFloat(__longlong_as_double(key.word), seed);
    case FLOAT64: return murmurDouble(__longlong_as_double(key.word), seed);
    case BYTES: return murmurBytes(key.bytes, key.word, seed);
    default: {
      u8 bytes[16];
      int count = writeBigEndian(key, bytes);
      return murmurBytes({bytes, count}, sliceOf(0, count), seed);
    }
  }
}

extern "C" __global__ void assign_partitions(i64 rows, const Column* __restrict__ keys,
                                             i64 keyCount, i64 seed, i64 count, i64* partitions) {
  FOR_EACH(row, rows) {
    i32 hash = seed;
    for (i64 key = 0; key < keyCount; key++) {
      Value value = load(keys[key], row);
      if (!value.isNull) hash = murmur(keys[key].type, value, hash);
    }
    partitions[row] = Math_floorMod_II(hash, count);
  }
}
