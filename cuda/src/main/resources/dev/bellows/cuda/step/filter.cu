// Needs passes(batch, row).

extern "C" __global__ void choose_rows(Batch batch, i64 rows, u32* bits, u32* counts) {
  choose(rows, {bits, counts}, [&](i64 index) { return passes(batch, fetch(batch, index)); });
}
