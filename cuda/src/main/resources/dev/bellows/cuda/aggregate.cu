// Reduces rows to groups. Needs passes(batch, row), KEYED, and REDUCTIONS(X) to call
// X(index, first word of state, type) for each column of the result.

// No row, slot or group.
const u32 NONE = 0xffffffff;

// One thread's work on consecutive rows of a group.
struct Run {
#define FIELD(index, word, ...) __VA_ARGS__ reduction##index;
  REDUCTIONS(FIELD)

  DEVICE void add(const Batch& batch, i64 row) {
#define ADD(index, word, ...) reduction##index.add(batch, row);
    REDUCTIONS(ADD)
  }

  DEVICE void merge(const Batch& batch, State state) {
#define MERGE(index, word, ...) reduction##index.merge(batch, state.from(word));
    REDUCTIONS(MERGE)
    if (!KEYED) batch.status->resultRows = 1;
  }
};

// With no keys, this is the only pass over the rows, and each thread merges once.
extern "C" __global__ void reduce_rows(const Batch* __restrict__ batch, const u32* groupOfRow,
                                       u64* states, i64 groups) {
  Run run = {};
  u32 current = NONE;
  FOR_EACH(row, batch->rows) {
    u32 group = KEYED ? groupOfRow[row] : passes(*batch, row) ? 0 : NONE;
    if (group == NONE) continue;
    if (group != current && current != NONE) {
      run.merge(*batch, {states + current, groups});
      run = {};
    }
    current = group;
    run.add(*batch, row);
  }
  if (current != NONE) run.merge(*batch, {states + current, groups});
}

extern "C" __global__ void finish_groups(const Batch* __restrict__ batch, u64* states, i64 groups,
                                         const ResultColumn* __restrict__ results) {
  FOR_EACH(group, groups) {
    State state = {states + group, groups};
#define FINISH(index, word, ...) \
  store(results[index], group, __VA_ARGS__::result(*batch, state.from(word)));
    REDUCTIONS(FINISH)
  }
}
