// A batch on the device, and how expressions read it. Needs COLUMN_COUNT.

// An absent array is null. With a dictionary, values are ids of its slices.
struct Column {
  const i64* values;
  const i64* high;
  const u8* nulls;
  const i64* dictionary;
  Array bytes;
};

// What the host reads between kernels.
struct Status {
  u64 unfinished;
  u64 resultRows;
};

// The columns are the inputs, then one for each program: its constants, with its pool as bytes.
struct Batch {
  i64 rows;
  Status* status;
  Column columns[COLUMN_COUNT];
};

struct ResultColumn {
  i64* values;
  i64* high;
  u8* nulls;
};

// A null's words are 0. A byte string's word is a slice of `bytes`. The flag has the type through
// which programs read it.
struct Value {
  i64 word;
  i64 high;
  i8 isNull;
  Array bytes;
};

const i64 UNFINISHED = (i64)(1ull << 63);

#define FOR_EACH(index, count)                                           \
  for (i64 index = (i64)blockIdx.x * blockDim.x + threadIdx.x,           \
           stride = (i64)gridDim.x * blockDim.x, end = (count);          \
       index < end; index += stride)

DEVICE Value number(i64 word) { return {word, word >> 63, false, {}}; }
DEVICE Value nullValue() { return {0, 0, true, {}}; }

// The host will run the whole batch again, so the value only has to be harmless.
DEVICE Value giveUp(const Batch& batch) {
  batch.status->unfinished = 1;
  return nullValue();
}

DEVICE Value load(const Column& column, i64 row) {
  if (column.nulls && column.nulls[row]) return {0, 0, true, column.bytes};
  i64 word = column.values[row];
  if (column.dictionary) word = column.dictionary[word];
  return {word, column.high ? column.high[row] : word >> 63, false, column.bytes};
}

// A program takes one word, and stops at this mark in place of a wider decimal.
DEVICE Value loadNarrowed(const Column& column, i64 row) {
  Value value = load(column, row);
  if (value.high != value.word >> 63) value.word = UNFINISHED;
  return value;
}

DEVICE void store(const ResultColumn& column, i64 row, Value value) {
  column.values[row] = value.word;
  column.nulls[row] = value.isNull;
  if (column.high) column.high[row] = value.high;
}

// Runs a program's loop over arrays of one row, which become registers once it is inlined.
template <auto program, class... Values>
DEVICE Value evaluate(const Batch& batch, const Column& literals, Array sliced, Values... inputs) {
  Array values[] = {{&inputs.word, 1}..., {}};
  Array nulls[] = {{&inputs.isNull, 1}..., {}};
  Array bytes[] = {inputs.bytes..., {}};
  i64 word;
  i8 isNull;
  if (program(0, 1, {&word, 1}, {&isNull, 1}, {(void*)literals.values}, literals.bytes, {values},
              {nulls}, {bytes})) {
    return giveUp(batch);
  }
  return {word, word >> 63, isNull, sliced};
}
