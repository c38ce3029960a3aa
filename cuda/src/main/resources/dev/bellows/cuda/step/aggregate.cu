// Reduces rows to groups in one pass. Needs passes(batch, row), PLACE_COUNT, STATE_WORDS,
// SHARED_WORDS, and REDUCTIONS(X) to call X(target, first word of state, expression, type) for each.
//
// A state starts with [the group's rows][any one of them].

// A row's group is a number with one digit from each place: a dictionary id, where null is the last
// value, or a group's number from a hash table. An unused place has no values.
struct Place {
  const i64* values;
  const u8* nulls;
  i64 size;
};

struct Arguments {
  Batch batch;
  Place places[PLACE_COUNT];
};

struct PlacedRow {
  Row row;
  u32 digits[PLACE_COUNT];
};

DEVICE PlacedRow fetchPlaced(const Arguments& arguments, u32 index) {
  PlacedRow placed = {fetch(arguments.batch, index)};
#pragma unroll
  for (int i = 0; i < PLACE_COUNT; i++) {
    Place place = arguments.places[i];
    if (place.values) placed.digits[i] = place.values[index];
  }
  return placed;
}

DEVICE u32 groupOf(const Arguments& arguments, const PlacedRow& placed) {
  u32 group = 0;
#pragma unroll
  for (int i = 0; i < PLACE_COUNT; i++) {
    Place place = arguments.places[i];
    if (!place.values) break;
    bool isNull = isNullAt(place.nulls, placed.row.index);
    group = group * (u32)place.size + (isNull ? (u32)place.size - 1 : placed.digits[i]);
  }
  return group;
}

// Computed before the two kinds of memory part ways, so that they are compiled once.
struct Inputs {
#define FIELD(target, word, expression, ...) Value value##target;
  REDUCTIONS(FIELD)
};

DEVICE void addRow(const Batch& batch, State state, const Inputs& inputs, i64 row) {
  if (countRows(state[0], 1) == 0) state[1] = row;
#define ADD(target, word, expression, ...) \
  __VA_ARGS__::add(batch, state.from(word), inputs.value##target, row);
  REDUCTIONS(ADD)
}

DEVICE void mergeState(const Batch& batch, State state, State other) {
  if (other[0] == 0) return;
  if (countRows(state[0], other[0]) == 0) state[1] = other[1];
#define MERGE(target, word, expression, ...) \
  __VA_ARGS__::merge(batch, state.from(word), other.from(word));
  REDUCTIONS(MERGE)
}

// Few groups are first reduced in shared memory, where each has `copies` states, so that the lanes
// of a warp do not contend. That is a power of two, or zero if the groups do not fit.
extern "C" __global__ void reduce_rows(Arguments arguments, i64 filters, i64 groups, i64 copies,
                                       u64* states) {
  __shared__ u64 shared[SHARED_WORDS];
  const Batch& batch = arguments.batch;
  u32 slots = groups * copies, copy = threadIdx.x & (copies - 1);
  FOR_THREADS(word, slots * STATE_WORDS) shared[word] = 0;
  __syncthreads();

  // The next row is on its way while this one is worked on.
  u32 index = blockIdx.x * BLOCK_SIZE + threadIdx.x, rows = batch.rows;
  PlacedRow next = {};
  if (index < rows) next = fetchPlaced(arguments, index);
  while (index < rows) {
    PlacedRow placed = next;
    index += gridDim.x * BLOCK_SIZE;
    if (index < rows) next = fetchPlaced(arguments, index);
    if (filters && !passes(batch, placed.row)) continue;
#define COMPUTE(target, word, expression, ...) expression(batch, placed.row),
    Inputs inputs = {REDUCTIONS(COMPUTE)};
    u32 group = groupOf(arguments, placed);
    if (copies) {
      addRow(batch, {shared + (group * (u32)copies + copy), slots}, inputs, placed.row.index);
    } else {
      addRow(batch, {states + group, groups}, inputs, placed.row.index);
    }
  }

  // Halves the copies until one is left, which goes to global memory.
  for (u32 left = copies; left > 0; left /= 2) {
    __syncthreads();
    FOR_THREADS(slot, slots) {
      u32 own = slot & (copies - 1);
      if (own < left / 2 || own >= left) continue;
      State target = left > 1 ? State{shared + slot - left / 2, slots} : State{states + (u32)slot / (u32)copies, groups};
      mergeState(batch, target, {shared + slot, slots});
    }
  }
}

// Writes the groups at these positions, or all of them, and adds up their rows.
extern "C" __global__ void finish_groups(Batch batch, i64 groups, u64* states, i64 count,
                                         const i64* positions, const Target* __restrict__ targets,
                                         u64* found) {
  u64 rows = 0;
  FOR_EACH(i, count) {
    State state = {states + (positions ? positions[i] : i), groups};
    rows += state[0];
#define FINISH(target, word, expression, ...) \
  store(targets[target], i, __VA_ARGS__::result(batch, state.from(word), state[0]));
    REDUCTIONS(FINISH)
  }
  if (rows) atomicAdd(found, rows);
}
