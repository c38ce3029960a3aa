// The reductions. Needs the row functions bytesCompare and floatRank.
//
// A thread gathers a run of rows of one group in a zeroed reduction, and then merges it into the
// group's state, which starts at zero too. Threads merge in any order, so a reduction whose result
// could depend on the order gives up.

// One group's words. Those of all groups lie together, word by word.
struct State {
  u64* first;
  i64 groups;

  DEVICE u64& operator[](int word) const { return first[word * groups]; }
  DEVICE State from(int word) const { return {&(*this)[word], groups}; }
};

// The word only grows, so a stale read costs at most an atomic.
DEVICE void raiseTo(u64& word, u64 value) {
  if (value > *(volatile u64*)&word) atomicMax(&word, value);
}

// The bits that a sum of this many values may need beyond those of the largest.
DEVICE int carryBits(u64 count) { return count <= 1 ? 0 : 64 - __clzll(count - 1); }

DEVICE Value one(const Batch&, i64) { return number(1); }

template <auto input>
DEVICE Value oneIfNull(const Batch& batch, i64 row) {
  return number(input(batch, row).isNull);
}

// State: [any row of the group].
template <auto input>
struct Key {
  u64 anyRow;

  DEVICE void add(const Batch&, i64 row) { anyRow = row; }
  DEVICE void merge(const Batch&, State state) { state[0] = anyRow; }
  DEVICE static Value result(const Batch& batch, State state) { return input(batch, state[0]); }
};

// State: [total].
template <auto input>
struct WrappingSum {
  u64 total;

  DEVICE void add(const Batch& batch, i64 row) { total += input(batch, row).word; }
  DEVICE void merge(const Batch&, State state) { atomicAdd(&state[0], total); }
  DEVICE static Value result(const Batch&, State state) { return number(state[0]); }
};

// Adds in 128 bits, and proves that no running total, in any order, was outside -2^LIMIT to
// 2^LIMIT - 1. State: [low][high][count][the most bits of a value][1 if a value was null].
template <auto input, int LIMIT, bool NULL_SPREADS>
struct BoundedSum {
  u64 low, high, count, bits, anyNull;

  DEVICE void add(const Batch& batch, i64 row) {
    Value value = input(batch, row);
    low += value.word;
    high += (u64)value.high + (low < (u64)value.word);
    count += !value.isNull;
    anyNull |= NULL_SPREADS && value.isNull;
    i64 sign = value.high >> 63;
    bits = Math_max_JJ(bits, value.high != sign ? 128 - __clzll(value.high ^ sign)
                                                : 64 - __clzll(value.word ^ sign));
  }

  DEVICE void merge(const Batch&, State state) {
    u64 carried = high + (atomicAdd(&state[0], low) + low < low);
    if (carried) atomicAdd(&state[1], carried);
    atomicAdd(&state[2], count);
    raiseTo(state[3], bits);
    if (anyNull) state[4] = 1;
  }

  DEVICE static Value result(const Batch& batch, State state) {
    if (state[4]) return nullValue();
    if (state[3] + carryBits(state[2]) > LIMIT) return giveUp(batch);
    return {(i64)state[0], (i64)state[1], false, {}};
  }
};

// Proves that no addition rounded: the finite values and their carries span at most 53 bits.
// Bits are numbered from 1, at 2^-1074. State: [total][count][highest bit][TOP - lowest bit].
template <auto input>
struct FloatingSum {
  static const int TOP = 2098;
  double total;
  u64 count, highest, depth;

  DEVICE void add(const Batch& batch, i64 row) {
    i64 word = input(batch, row).word;
    total += __longlong_as_double(word);
    i64 exponent = word >> 52 & 0x7ff;
    i64 digits = (word & ((1ll << 52) - 1)) | (exponent ? 1ll << 52 : 0);
    if (digits == 0 || exponent == 0x7ff) return;
    i64 shift = Math_max_JJ(exponent - 1, 0);
    count++;
    highest = Math_max_JJ(highest, shift + 64 - __clzll(digits));
    depth = Math_max_JJ(depth, TOP - (shift + __ffsll(digits)));
  }

  DEVICE void merge(const Batch&, State state) {
    atomicAdd((double*)&state[0], total);
    atomicAdd(&state[1], count);
    raiseTo(state[2], highest);
    raiseTo(state[3], depth);
  }

  DEVICE static Value result(const Batch& batch, State state) {
    i64 reach = state[2] + carryBits(state[1]);
    i64 lowest = TOP - state[3];
    if (reach > TOP || reach - lowest >= 53) return giveUp(batch);
    return number(Double_doubleToLongBits_D(__longlong_as_double(state[0])));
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
template <auto input, auto order, int SIGN>
struct Extreme {
  u64 winner;
  Value best;

  DEVICE void add(const Batch& batch, i64 row) {
    Value value = input(batch, row);
    if (!value.isNull && (!winner || SIGN * order(value, best) > 0)) {
      winner = row + 1;
      best = value;
    }
  }

  DEVICE bool beats(const Batch& batch, u64 rival) {
    i32 margin = SIGN * order(best, input(batch, rival - 1));
    return margin > 0 || (margin == 0 && winner < rival);
  }

  DEVICE void merge(const Batch& batch, State state) {
    u64 rival = *(volatile u64*)&state[0];
    while (winner && (!rival || beats(batch, rival))) {
      u64 seen = atomicCAS(&state[0], rival, winner);
      if (seen == rival) return;
      rival = seen;
    }
  }

  DEVICE static Value result(const Batch& batch, State state) {
    return state[0] ? input(batch, state[0] - 1) : nullValue();
  }
};
