// The reductions. Needs the row functions bytesCompare and floatRank.
//
// Each adds rows to a state that starts at zero, and merges one state into another, with atomics.
// Threads come in any order, so a reduction whose result could depend on the order gives up.

// One group's words. Those of all groups lie together, word by word.
struct State {
  u64* first;
  i64 stride;
  DEVICE u64& operator[](int word) const { return first[word * stride]; }
  DEVICE State from(int word) const { return {&(*this)[word], stride}; }
};

// The bits that a sum of this many values may need beyond those of the largest.
DEVICE int carryBits(u64 count) { return count <= 1 ? 0 : 64 - __clzll(count - 1); }

DEVICE Value unused(const Batch&, const Row&) { return number(0); }

// Shared memory adds only 32 bits at once: a wider atomic is a loop that other warps make retry.
DEVICE u32* halvesOf(u64& word) { return (u32*)&word; }

// Adds to a number of this many halves, for as long as there is anything left to carry.
template <int HALVES>
DEVICE void addTo(State state, u64 low, u64 high = 0) {
#pragma unroll
  for (int half = 0; half < HALVES; half++) {
    u32 part = low;
    u32 carry = atomicAdd(halvesOf(state[half / 2]) + half % 2, part) + part < part;
    low = (low >> 32 | high << 32) + carry;
    high = ((i64)high >> 32) + (u64)(low < carry);
    if (!(low | high)) return;
  }
}

// A batch's rows fit one half. Returns how many there were before.
DEVICE u32 countRows(u64& word, u32 rows) { return atomicAdd(halvesOf(word), rows); }

// Every group counts its rows anyway. No state.
struct RowCount {
  DEVICE static void add(const Batch&, State, Value, i64) {}
  DEVICE static void merge(const Batch&, State, State) {}
  DEVICE static Value result(const Batch&, State, u64 rows) { return number(rows); }
};

// Of the values, or of one for each null. State: [total].
template <bool OF_NULLS>
struct WrappingSum {
  DEVICE static void add(const Batch&, State state, Value value, i64) {
    if (!OF_NULLS) addTo<2>(state, value.word, value.word >> 63);
    if (OF_NULLS && value.isNull) countRows(state[0], 1);
  }
  DEVICE static void merge(const Batch&, State state, State other) {
    if (other[0]) addTo<2>(state, other[0]);
  }
  DEVICE static Value result(const Batch&, State state, u64) { return number(state[0]); }
};

// Adds in 128 bits, and proves that no running total, in any order, was outside -2^LIMIT to
// 2^LIMIT - 1. State: [low][high][the most bits of a value that could matter, or SAW_NULL].
template <int LIMIT, bool NULL_SPREADS>
struct BoundedSum {
  static const int SAW_NULL = 256;
  DEVICE static void add(const Batch& batch, State state, Value value, i64) {
    addTo<4>(state, value.word, value.high);
    bool harmless = LIMIT >= 96 ? !isWide(value) : bitLength(value) + carryBits(batch.rows) <= LIMIT;
    if (!harmless) raiseTo(state[2], bitLength(value));
    if (NULL_SPREADS && value.isNull) raiseTo(state[2], SAW_NULL);
  }
  DEVICE static void merge(const Batch&, State state, State other) {
    addTo<4>(state, other[0], other[1]);
    raiseTo(state[2], other[2]);
  }
  DEVICE static Value result(const Batch& batch, State state, u64 rows) {
    if (state[2] == SAW_NULL) return nullValue();
    if (state[2] && state[2] + carryBits(rows) > LIMIT) return giveUp(batch);
    return {(i64)state[0], (i64)state[1], false, {}};
  }
};

DEVICE i32 orderIntegers(Value a, Value b) {
  return a.high != b.high ? compare(a.high, b.high, 0) : compare<u64>(a.word, b.word, 0);
}

DEVICE i32 orderFloats(Value a, Value b) {
  i64 left = floatRank(__longlong_as_double(a.word));
  return compare(left, floatRank(__longlong_as_double(b.word)), 0);
}

DEVICE i32 orderBytes(Value a, Value b) { return bytesCompare(a.bytes, a.word, b.bytes, b.word); }

// Keeps the winner's row, so that a value of any width is replaced by one atomic. SIGN is -1 for
// the minimum and 1 for the maximum. State: [row + 1, or 0].
template <auto expression, auto order, int SIGN>
struct Extreme {
  DEVICE static Value at(const Batch& batch, u64 winner) {
    return expression(batch, fetch(batch, winner - 1));
  }
  DEVICE static void add(const Batch& batch, State state, Value value, i64 row) {
    if (value.isNull) return;
    for (u64 own = row + 1, rival = *(volatile u64*)&state[0];;) {
      i32 margin = rival ? SIGN * order(value, at(batch, rival)) : 1;
      if (margin < 0 || (margin == 0 && rival < own)) return;
      u64 seen = atomicCAS(&state[0], rival, own);
      if (seen == rival) return;
      rival = seen;
    }
  }
  DEVICE static void merge(const Batch& batch, State state, State other) {
    if (other[0]) add(batch, state, at(batch, other[0]), other[0] - 1);
  }
  DEVICE static Value result(const Batch& batch, State state, u64) {
    return state[0] ? at(batch, state[0]) : nullValue();
  }
};
