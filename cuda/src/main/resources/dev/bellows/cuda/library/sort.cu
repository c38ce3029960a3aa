// A stable radix sort of positions by unsigned words, a byte at a time. Needs SORT_TILE.
//
// Each warp has a tile of the input and a counter for each digit. A pass counts the digits of every
// tile, scans the counts digit by digit, and moves each tile's items to the places that this gives.
// No positions at all stand for the rows in their own order.

const int DIGITS = 256;
const i64 NULL_WORD = -1;

// Calls visit(tile, the warp's counters) for each tile, with the whole warp.
template <class Visit>
DEVICE void forEachTile(i64 tiles, Visit visit) {
  __shared__ u32 counters[WARPS][DIGITS];
  u32 warp = threadIdx.x / 32;
  STRIDE(tile, tiles, (i64)blockIdx.x * WARPS + warp, (i64)gridDim.x * WARPS) {
    visit(tile, counters[warp]);
    __syncwarp();
  }
}

#define FOR_LANES(index, count) STRIDE(index, count, threadIdx.x % 32, 32)

extern "C" __global__ void count_digits(i64 rows, i64 tiles, i64 shift,
                                        const u64* __restrict__ words, u32* counts) {
  forEachTile(tiles, [=](i64 tile, u32* counters) {
    FOR_LANES(digit, DIGITS) counters[digit] = 0;
    __syncwarp();
    i64 first = tile * SORT_TILE;
    FOR_LANES(i, Math_min_JJ(SORT_TILE, rows - first)) {
      atomicAdd(&counters[words[first + i] >> shift & 0xff], 1u);
    }
    __syncwarp();
    FOR_LANES(digit, DIGITS) counts[digit * tiles + tile] = counters[digit];
  });
}

// The lanes that have an item with this digit.
DEVICE u32 peersOf(u32 digit, bool present) {
  u32 peers = __ballot_sync(ALL_LANES, present);
  for (int bit = 0; bit < 8; bit++) {
    u32 set = __ballot_sync(ALL_LANES, digit >> bit & 1);
    peers &= digit >> bit & 1 ? set : ~set;
  }
  return peers;
}

extern "C" __global__ void move_by_digit(i64 rows, i64 tiles, i64 shift,
                                         const u64* __restrict__ words,
                                         const i64* __restrict__ positions, const u32* places,
                                         u64* __restrict__ movedWords,
                                         i64* __restrict__ movedPositions) {
  forEachTile(tiles, [=](i64 tile, u32* next) {
    FOR_LANES(digit, DIGITS) next[digit] = places[digit * tiles + tile];
    u32 lane = threadIdx.x % 32;
    for (i64 at = tile * SORT_TILE; at < Math_min_JJ((tile + 1) * SORT_TILE, rows); at += 32) {
      i64 i = at + lane;
      u64 word = i < rows ? words[i] : 0;
      i64 position = i < rows && positions ? positions[i] : i;
      u32 digit = word >> shift & 0xff, peers = peersOf(digit, i < rows);
      u32 earlier = __popc(peers & ((1u << lane) - 1));
      __syncwarp();
      u32 place = next[digit] + earlier;
      __syncwarp();
      if (i < rows) {
        if (earlier == 0) next[digit] = place + __popc(peers);
        movedWords[place] = word;
        movedPositions[place] = position;
      }
    }
  });
}

extern "C" __global__ void number_rows(i64 rows, i64* positions) {
  FOR_EACH(row, rows) positions[row] = row;
}

extern "C" __global__ void find_longest(i64 rows, const Column* __restrict__ column, u64* longest) {
  u32 own = 0;
  FOR_EACH(row, rows) own = Math_max_JJ(own, lengthOf(load(*column, row)));
  raiseTo(*longest, own);
}

// The signed words that TableSorter.java orders by.
DEVICE i64 sortWord(const Column& column, i64 row, i64 word) {
  Value value = load(column, row);
  if (word == NULL_WORD) return value.isNull;
  if (column.type == BYTES) return bytesSortWord(value.bytes, value.word, word);
  if (column.high) return word == 0 ? value.high : value.word ^ SIGN_BIT;
  bool floating = column.type == FLOAT32 || column.type == FLOAT64;
  return floating ? floatRank(__longlong_as_double(value.word)) : value.word;
}

// Also finds the bits in which the words differ, as only their digits need a pass.
extern "C" __global__ void read_sort_words(i64 rows, const Column* __restrict__ column, i64 word,
                                           i64 reversed, const i64* positions, u64* words,
                                           u64* differences) {
  i64 any = sortWord(*column, 0, word), own = 0;
  FOR_EACH(i, rows) {
    i64 key = sortWord(*column, positions ? positions[i] : i, word);
    words[i] = (reversed ? ~key : key) ^ SIGN_BIT;
    own |= key ^ any;
  }
  setBits(*differences, own);
}

// For ascending ids below `count`: where each starts, and where the last ends.
extern "C" __global__ void find_starts(i64 rows, const i64* ids, i64 count, i64* starts) {
  FOR_EACH(i, rows + 1) {
    for (i64 id = i ? ids[i - 1] + 1 : 0; id <= (i < rows ? ids[i] : count); id++) starts[id] = i;
  }
}

// Floating sums round as the CPU's do only in the same order. So a warp fetches a group's values,
// and one of its lanes adds them.
extern "C" __global__ void sum_in_order(i64 groups, const i64* starts, const i64* members,
                                        i64 columns, const Column* __restrict__ sources,
                                        const Target* __restrict__ targets) {
  const int FETCH = 256;
  __shared__ double fetched[WARPS][FETCH];
  double* values = fetched[threadIdx.x / 32];
  forEachTile(groups * columns, [=](i64 item, u32*) {
    i64 group = item / columns;
    const i64* source = sources[item % columns].values;
    double total = 0;
    for (i64 at = starts[group]; at < starts[group + 1]; at += FETCH) {
      int count = Math_min_JJ(FETCH, starts[group + 1] - at);
#pragma unroll
      for (int i = threadIdx.x % 32; i < FETCH; i += 32) {
        if (i < count) values[i] = __longlong_as_double(source[members[at + i]]);
      }
      __syncwarp();
      if (threadIdx.x % 32 == 0) {
#pragma unroll 8
        for (int i = 0; i < count; i++) total += values[i];
      }
      __syncwarp();
    }
    if (threadIdx.x % 32 == 0) targets[item % columns].values[group] = Double_doubleToLongBits_D(total);
  });
}
