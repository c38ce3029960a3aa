// Scans, and moving rows about. Positions are words, and -1 stands for a row of nulls.

// A block's stretch of the counts: whole tiles, in each of which a thread has four neighbours.
const int SCAN_TILE = 4 * BLOCK_SIZE;

DEVICE i64 stretchOf(i64 count) {
  return ((count + SCAN_TILE - 1) / SCAN_TILE + gridDim.x - 1) / gridDim.x * SCAN_TILE;
}

extern "C" __global__ void sum_stretches(const u32* counts, i64 count, u64* sums) {
  i64 first = blockIdx.x * stretchOf(count);
  u64 own = 0, total;
  FOR_THREADS(i, Math_min_JJ(stretchOf(count), count - first)) own += counts[first + i];
  sumBefore(own, total);
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

// Replaces each count with the sum of those before it. That may wrap, but the total is exact.
extern "C" __global__ void scan_stretches(u32* counts, i64 count, const u64* sums, u64* total) {
  u64 own = 0, passed;
  FOR_THREADS(block, blockIdx.x) own += sums[block];
  sumBefore(own, passed);
  i64 first = blockIdx.x * stretchOf(count), end = Math_min_JJ(first + stretchOf(count), count);
  for (i64 at = first; at < end; at += SCAN_TILE) {
    u32* tile = counts + at;
    passed += accumulate(
        Math_min_JJ(SCAN_TILE, end - at), [&](i64 i) { return tile[i]; },
        [&](i64 i, u64 before) { tile[i] = passed + before; });
  }
  if (blockIdx.x == gridDim.x - 1 && threadIdx.x == 0) *total = passed;
}

extern "C" __global__ void choose_flagged(i64 rows, u32* bits, u32* counts, const i64* flags,
                                          i64 wanted) {
  choose(rows, {bits, counts}, [=](i64 row) { return (flags[row] != 0) == (wanted != 0); });
}

extern "C" __global__ void list_chosen(i64 rows, u32* bits, u32* counts, i64* positions) {
  FOR_EACH(row, rows) {
    if (bits[row / 32] >> row % 32 & 1) positions[chosenBefore({bits, counts}, row)] = row;
  }
}

extern "C" __global__ void mark_rows(i64 count, const i64* positions, i64* flags) {
  FOR_EACH(i, count) {
    if (positions[i] >= 0) flags[positions[i]] = 1;
  }
}

// Dictionary ids stay ids, and slices keep their bytes.
extern "C" __global__ void gather_rows(i64 count, const i64* __restrict__ positions, i64 columns,
                                       const Column* __restrict__ sources,
                                       const Target* __restrict__ targets) {
  FOR_EACH(i, count) {
    i64 row = positions[i];
    for (i64 column = 0; column < columns; column++) {
      const Column& source = sources[column];
      Value value = nullValue();
      if (row >= 0) {
        value.word = source.values[row];
        value.high = source.high ? source.high[row] : 0;
        value.isNull = source.nulls && source.nulls[row];
      }
      store(targets[column], i, value);
    }
  }
}

extern "C" __global__ void copy_words(i64 count, const i64* __restrict__ source,
                                      i64* __restrict__ target) {
#pragma unroll 8
  FOR_EACH(i, count) target[i] = source[i];
}
