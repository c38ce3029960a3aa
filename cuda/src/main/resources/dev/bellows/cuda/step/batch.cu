// A step's input, and how its expressions read it. Needs COLUMN_COUNT and CONSTANT_COUNT.

// Passed by value, so that none of it costs a load. Byte string constants are slices of the pools.
struct Batch {
  i64 rows;
  u64* unfinished;
  const u8* pools;
  Column columns[COLUMN_COUNT];
  i64 constants[CONSTANT_COUNT];
};

// A row's words are fetched together, so that the loads overlap. Unused ones compile away.
struct Row {
  u32 index;
  i64 words[COLUMN_COUNT];
  i8 nulls[COLUMN_COUNT];
};

DEVICE Row fetch(const Batch& batch, u32 index) {
  Row row;
  row.index = index;
#pragma unroll
  for (int i = 0; i < INPUT_COUNT; i++) {
    row.words[i] = batch.columns[i].values[index];
    row.nulls[i] = isNullAt(batch.columns[i].nulls, index);
  }
  return row;
}

template <int column, Type type>
DEVICE Value input(const Batch& batch, const Row& row) {
  return valueOf(batch.columns[column], type, row.index, row.words[column], row.nulls[column]);
}

// A program takes one word, and stops at Expression.UNFINISHED in place of a wider decimal.
DEVICE Value narrowed(Value value) {
  if (isWide(value)) value.word = SIGN_BIT;
  return value;
}

// The CPU will run the step again, so the value only has to be harmless.
DEVICE Value giveUp(const Batch& batch) {
  *batch.unfinished = 1;
  return nullValue();
}

// Runs a program's loop over arrays of one row, which become registers once it is inlined.
template <auto program, int firstConstant, int constantCount, class... Values>
DEVICE Value evaluate(const Batch& batch, Array pool, Array sliced, Values... inputs) {
  i64 constants[constantCount + 1];
#pragma unroll
  for (int i = 0; i < constantCount; i++) constants[i] = batch.constants[firstConstant + i];
  Array values[] = {{&inputs.word, 1}..., {}};
  Array nulls[] = {{&inputs.isNull, 1}..., {}};
  Array bytes[] = {inputs.bytes..., {}};
  i64 word;
  i8 isNull;
  if (program(0, 1, {&word, 1}, {&isNull, 1}, {constants}, pool, {values}, {nulls}, {bytes})) {
    word = giveUp(batch).word;
    isNull = true;
  }
  return {word, word >> 63, isNull, sliced};
}

// A program's pool is told by one of the batch's constants.
template <int constant>
DEVICE Array poolAt(const Batch& batch) {
  i64 slice = batch.constants[constant];
  return {(void*)(batch.pools + (slice >> 32)), (i32)slice};
}
