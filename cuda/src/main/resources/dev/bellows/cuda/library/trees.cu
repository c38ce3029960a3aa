// Boosted trees. TreeWork.java describes the layouts.

// The entries are those from starts[0] on. The panels' addresses follow the struct.
struct Bins {
  i64 rows;
  i64 denseColumns;
  i64 count;
  const i32* firstBins;
  const i32* usualBins;
  const i32* starts;
  const i32* entries;
};

struct Forest {
  const i32* roots;
  const i32* outputs;
  const i32* slots;
  const i32* thresholds;
  const i32* children;
  const i32* setStarts;
  const i32* sets;
  const float* values;
};

// Half a panel's histograms fit a block's shared memory.
const int HALF = PANEL_COLUMNS / 2;

DEVICE const u8* binAt(const Bins* bins, i64 row, i64 column) {
  return ((const u8* const*)(bins + 1))[column / PANEL_COLUMNS] + row * PANEL_COLUMNS + column % PANEL_COLUMNS;
}

DEVICE i32 binOf(const Bins* bins, i64 row, i32 column) {
  if (column < bins->denseColumns) return *binAt(bins, row, column);
  const i32* entries = bins->entries + (bins->starts[row] - bins->starts[0]);
  u32 count = bins->starts[row + 1] - bins->starts[row];
  i32 first = bins->firstBins[column], last = bins->firstBins[column + 1] - 1;
  i32 found = count == 0 ? -1 : entries[lastAtMost((const u32*)entries, count, last)];
  return found >= first && found <= last ? found - first : bins->usualBins[column];
}

extern "C" __global__ void route_rows(const Bins* bins, const i32* nodes, const i32* sides, i64* leaves) {
  FOR_EACH(row, bins->rows) {
    const i32* node = nodes;
    while (node[0] >= 0) node = nodes + 3 * (node[1] + sides[node[2] + binOf(bins, row, node[0])]);
    leaves[row] = node[1];
  }
}

extern "C" __global__ void narrow_leaves(i64 rows, const i64* leaves, i32* narrow) {
  FOR_EACH(row, rows) narrow[row] = leaves[row];
}

DEVICE i32 gradientOf(i64 packed) { return (packed - (i32)packed) >> 32; }

DEVICE void addShifted(u64* sum, i32 value, i64 shift) {
  if (value) atomicAdd(sum, (u64)(i64)value << shift);
}

// A block takes a stretch of the parted rows, and half a panel.
extern "C" __global__ void sum_panels(const Bins* bins, i64 leaves, const i64* starts, const i64* members,
                                      const i64* packed, i64 shift, u64* sums) {
  __shared__ u32 near[2 * HALF * 256];
  i64 halves = (bins->denseColumns + HALF - 1) / HALF;
  FOR_BLOCKS(item, (starts[leaves] + PACKED_ROWS - 1) / PACKED_ROWS * halves) {
    i64 stretch = item / halves * PACKED_ROWS, firstColumn = item % halves * HALF;
    int columns = Math_min_JJ(HALF, bins->denseColumns - firstColumn);
    for (i64 leaf = 0; leaf < leaves; leaf++) {
      i64 first = Math_max_JJ(stretch, starts[leaf]);
      i64 count = Math_min_JJ(stretch + PACKED_ROWS, starts[leaf + 1]) - first;
      if (count <= 0) continue;
      FOR_THREADS(i, 2 * HALF * 256) near[i] = 0;
      __syncthreads();
      FOR_THREADS(i, count) {
        i64 row = members[first + i], word = packed[row];
        const u64* words = (const u64*)binAt(bins, row, firstColumn);
        u64 low = words[0], high = words[1];
        for (int column = 0; column < columns; column++) {
          u32 place = column * 256 + (u8)((column < 8 ? low : high) >> 8 * (column % 8));
          atomicAdd(near + place, (u32)gradientOf(word));
          atomicAdd(near + HALF * 256 + place, (u32)word);
        }
      }
      __syncthreads();
      FOR_THREADS(place, columns * 256) {
        u64* sum = sums + 2 * (leaf * bins->count + bins->firstBins[firstColumn + place / 256] + place % 256);
        addShifted(sum, near[place], shift);
        addShifted(sum + 1, near[HALF * 256 + place], shift);
      }
      __syncthreads();
    }
  }
}

extern "C" __global__ void sum_entries(const Bins* bins, i64 leaves, const i64* leafOf, const i64* packed,
                                       i64 shift, u64* sums) {
  FOR_EACH(row, bins->rows) {
    if (leafOf[row] >= leaves) continue;
    for (i32 at = bins->starts[row]; at < bins->starts[row + 1]; at++) {
      u64* sum = sums + 2 * (leafOf[row] * bins->count + bins->entries[at - bins->starts[0]]);
      addShifted(sum, gradientOf(packed[row]), shift);
      addShifted(sum + 1, packed[row], shift);
    }
  }
}

DEVICE bool goesRight(const Forest& forest, i32 node, i32 word) {
  u32 count = forest.setStarts[node + 1] - forest.setStarts[node];
  if (count == 0) return word > forest.thresholds[node];
  if (word < 0 || word == 0x7fffffff) return word > 0;
  const u32* set = (const u32*)forest.sets + forest.setStarts[node];
  u32 category = saturateToInt(__int_as_float(word));
  return set[lastAtMost(set, count, category)] == category;
}

// A thread for each tree and row, as a batch alone would leave most of the card idle.
extern "C" __global__ void find_values(const Forest* described, i64 pairs, i64 rows, const i64* tiles,
                                       i64 tileWords, float* found) {
  Forest forest = *described;
  FOR_EACH(pair, pairs) {
    i64 row = pair % rows;
    const i64* words = tiles + row / TILE_ROWS * tileWords + row % TILE_ROWS;
    i32 node = forest.roots[pair / rows];
    while (forest.children[node] != node) {
      node = forest.children[node] + goesRight(forest, node, words[forest.slots[node]] >> RANK_SHIFT);
    }
    found[pair] = forest.values[node];
  }
}

extern "C" __global__ void add_values(const Forest* forest, i64 trees, i64 rows, i64 count,
                                      const float* found, float* scores) {
  FOR_EACH(place, count) {
    float score = scores[place];
    for (i64 tree = 0; tree < trees; tree++) {
      if (forest->outputs[tree] == place / rows) score += found[tree * rows + place % rows];
    }
    scores[place] = score;
  }
}
