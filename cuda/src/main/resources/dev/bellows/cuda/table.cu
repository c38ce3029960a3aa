// Columns on the device, and what all kernels use to read and write them. Needs BLOCK_SIZE.

// In the order of Type.java.
enum Type : i64 { INT32, INT64, FLOAT32, FLOAT64, WIDE_DECIMAL, BYTES };

// An absent array is null. With a dictionary, values are ids of its slices.
struct Column {
  const i64* values;
  const i64* high;
  const u8* nulls;
  const i64* dictionary;
  Array bytes;
  Type type;
};

struct Target {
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

const i64 SIGN_BIT = (i64)(1ull << 63);
const u32 ALL_LANES = 0xffffffff;
const int WARPS = BLOCK_SIZE / 32;

// No row or group.
const u32 NONE = 0xffffffff;

#define STRIDE(index, count, first, step) \
  for (i64 index = first, index##Step = step, index##End = (count); index < index##End; index += index##Step)

// The whole grid shares the items; the grid's blocks share them; this block's threads share them.
#define FOR_EACH(index, count) \
  STRIDE(index, count, (i64)blockIdx.x * BLOCK_SIZE + threadIdx.x, (i64)gridDim.x * BLOCK_SIZE)
#define FOR_BLOCKS(index, count) STRIDE(index, count, blockIdx.x, gridDim.x)
#define FOR_THREADS(index, count) STRIDE(index, count, threadIdx.x, BLOCK_SIZE)

DEVICE Value number(i64 word) { return {word, word >> 63, false, {}}; }

DEVICE Value nullValue() { return {0, 0, true, {}}; }

DEVICE bool isWide(Value value) { return value.high != value.word >> 63; }

// How many bits a number has, apart from its sign.
DEVICE int bitLength(Value value) {
  i64 sign = value.high >> 63;
  return value.high != sign ? 128 - __clzll(value.high ^ sign) : 64 - __clzll(value.word ^ sign);
}

DEVICE i64 sliceOf(i64 start, i64 length) { return start << 32 | length; }

DEVICE u32 lengthOf(Value text) { return (u32)text.word; }

DEVICE const u8* bytesOf(Value text) { return (const u8*)text.bytes.data + (text.word >> 32); }

DEVICE i8 isNullAt(const u8* nulls, i64 row) { return nulls ? nulls[row] : 0; }

// Completes a row's word. Where the type is a constant, the other types' tests compile away.
DEVICE Value valueOf(const Column& column, Type type, i64 row, i64 word, i8 isNull) {
  if (type == BYTES && column.dictionary && !isNull) word = column.dictionary[word];
  i64 high = type == WIDE_DECIMAL && column.high ? column.high[row] : word >> 63;
  return {word, high, isNull, column.bytes};
}

DEVICE Value load(const Column& column, i64 row) {
  return valueOf(column, column.type, row, column.values[row], isNullAt(column.nulls, row));
}

DEVICE void store(const Target& target, i64 row, Value value) {
  target.values[row] = value.word;
  if (target.nulls) target.nulls[row] = value.isNull;
  if (target.high) target.high[row] = value.high;
}

// The word only grows, so a stale read costs at most an atomic.
DEVICE void raiseTo(u64& word, u64 value) {
  if (value > *(volatile u64*)&word) atomicMax(&word, value);
}

DEVICE void setBits(u64& word, u64 bits) {
  if (bits & ~*(volatile u64*)&word) atomicOr(&word, bits);
}

// A bit for each row, and for each 32 rows how many are set, until a scan turns the counts into how
// many are set before them.
struct Choice {
  u32* bits;
  u32* counts;
};

// Runs past the last row, so that a warp always votes whole.
template <class Test>
DEVICE void choose(i64 rows, Choice choice, Test test) {
  FOR_EACH(row, (rows + 31) / 32 * 32) {
    u32 votes = __ballot_sync(ALL_LANES, row < rows && test(row));
    if (row % 32 == 0) {
      choice.bits[row / 32] = votes;
      choice.counts[row / 32] = __popc(votes);
    }
  }
}

DEVICE i64 chosenBefore(Choice choice, i64 row) {
  return choice.counts[row / 32] + __popc(choice.bits[row / 32] & ((1u << row % 32) - 1));
}
