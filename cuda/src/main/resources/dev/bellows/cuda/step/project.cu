// Needs COMPUTED(X) to call X(index, expression) for each target.

extern "C" __global__ void project_rows(Batch batch, const Target* __restrict__ targets) {
  FOR_EACH(index, batch.rows) {
    Row row = fetch(batch, index);
#define STORE(target, expression) store(targets[target], index, expression(batch, row));
    COMPUTED(STORE)
  }
}
