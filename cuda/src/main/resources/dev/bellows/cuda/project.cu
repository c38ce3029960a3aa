// Filter and project. Needs passes(batch, row), and OUTPUTS(X) to call X(index, expression).

extern "C" __global__ void choose_rows(const Batch* __restrict__ batch, Selection* selection) {
  choose(*batch, selection, [=](i64 row) { return passes(*batch, row); });
}

extern "C" __global__ void project_rows(const Batch* __restrict__ batch, const Selection* selection,
                                        const ResultColumn* __restrict__ results) {
  FOR_EACH(row, batch->rows) {
    if (isChosen(selection, row)) {
#define STORE(index, expression) \
  store(results[index], position(selection, row), expression(*batch, row));
      OUTPUTS(STORE)
    }
  }
}
