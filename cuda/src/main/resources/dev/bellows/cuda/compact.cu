// Numbers some of a batch's rows, in their order. Needs BLOCK_SIZE.

// One for each 32 rows.
struct Selection {
  u32 chosen;
  u32 chosenBefore;
};

DEVICE i64 selectionCount(const Batch& batch) { return (batch.rows + 31) / 32; }

// Runs past the last row, so that a warp always votes whole.
template <class Test>
DEVICE void choose(const Batch& batch, Selection* selection, Test test) {
  FOR_EACH(row, 32 * selectionCount(batch)) {
    u32 votes = __ballot_sync(0xffffffff, row < batch.rows && test(row));
    if (row % 32 == 0) selection[row / 32].chosen = votes;
  }
}

// Runs as one block, in which each thread owns a range of the selection.
extern "C" __global__ void count_chosen(const Batch* __restrict__ batch, Selection* selection) {
  __shared__ u32 totals[BLOCK_SIZE];
  u32 thread = threadIdx.x;
  i64 share = (selectionCount(*batch) + BLOCK_SIZE - 1) / BLOCK_SIZE;
  i64 first = thread * share;
  i64 end = Math_min_JJ(first + share, selectionCount(*batch));
  u32 total = 0;
  for (i64 i = first; i < end; i++) total += __popc(selection[i].chosen);
  totals[thread] = total;
  __syncthreads();

  u32 before = 0;
  for (u32 other = 0; other < thread; other++) before += totals[other];
  for (i64 i = first; i < end; i++) {
    selection[i].chosenBefore = before;
    before += __popc(selection[i].chosen);
  }
  if (thread == BLOCK_SIZE - 1) batch->status->resultRows = before;
}

DEVICE bool isChosen(const Selection* selection, i64 row) {
  return selection[row / 32].chosen >> row % 32 & 1;
}

DEVICE i64 position(const Selection* selection, i64 row) {
  Selection near = selection[row / 32];
  return near.chosenBefore + __popc(near.chosen & ((1u << row % 32) - 1));
}
