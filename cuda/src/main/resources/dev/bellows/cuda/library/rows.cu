// Spark's unsafe rows: [a null bit for each field, in whole words][a word for each][long values].
// A long value's word is [offset in the row:32][length:32], and its bytes fill whole words.

// In the order of FieldLayout.java.
enum class Layout : i64 { BOOLEAN, BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, WIDE_DECIMAL, BYTES };

// A wide decimal always has this much room, even where it is null.
const int DECIMAL_WORDS = 2;

struct Field {
  Target target;
  i64 ordinal;
  Layout layout;
};

DEVICE i64 nullWords(i64 fields) { return (fields + 63) / 64; }

DEVICE Value readField(Layout layout, i64 word, const u8* bytes, i64 rowStart) {
  switch (layout) {
    case Layout::BOOLEAN: return number((i8)word != 0);
    case Layout::BYTE: return number((i8)word);
    case Layout::SHORT: return number((i16)word);
    case Layout::INT: return number((i32)word);
    case Layout::FLOAT: return number(__double_as_longlong(__int_as_float(word)));
    case Layout::WIDE_DECIMAL: return readBigEndian(bytes + rowStart + (word >> 32), (i32)word);
    case Layout::BYTES: return number(word + sliceOf(rowStart, 0));
    default: return number(word);
  }
}

extern "C" __global__ void decode_rows(i64 rows, const u8* __restrict__ bytes, const i64* starts,
                                       i64 fieldCount, i64 wantedCount,
                                       const Field* __restrict__ wanted, u64* found) {
  FOR_EACH(row, rows) {
    const i64* words = (const i64*)(bytes + starts[row]);
    for (i64 i = 0; i < wantedCount; i++) {
      Field field = wanted[i];
      bool isNull = words[field.ordinal / 64] >> field.ordinal % 64 & 1;
      i64 word = words[nullWords(fieldCount) + field.ordinal];
      Value value = isNull ? nullValue() : readField(field.layout, word, bytes, starts[row]);
      store(field.target, row, value);
      if (isNull || isWide(value)) setBits(found[i], isNull ? HAS_NULLS : HAS_HIGH);
    }
  }
}

DEVICE u32 longWords(Layout layout, Value value) {
  if (layout == Layout::BYTES) return (lengthOf(value) + 7) / 8;
  return layout == Layout::WIDE_DECIMAL ? DECIMAL_WORDS : 0;
}

// Sizes are in words. The entry after the last row is zero, so that a scan ends with the total.
extern "C" __global__ void measure_rows(i64 rows, i64 fieldCount, const Column* __restrict__ columns,
                                        const Layout* layouts, u32* sizes) {
  FOR_EACH(row, rows + 1) {
    u64 size = row < rows ? nullWords(fieldCount) + fieldCount : 0;
    for (i64 i = 0; row < rows && i < fieldCount; i++) {
      size += longWords(layouts[i], load(columns[i], row));
    }
    sizes[row] = Math_min_JJ(size, NONE);
  }
}

DEVICE i64 writeField(Layout layout, Value value, u8* row, i64 offset) {
  switch (layout) {
    case Layout::BOOLEAN:
    case Layout::BYTE: return (u8)value.word;
    case Layout::SHORT: return (u16)value.word;
    case Layout::INT: return (u32)value.word;
    case Layout::FLOAT: return (u32)Float_floatToIntBits_F(__longlong_as_double(value.word));
    case Layout::WIDE_DECIMAL:
      return sliceOf(offset, value.isNull ? 0 : writeBigEndian(value, row + offset));
    case Layout::BYTES:
      copyBytes(row + offset, bytesOf(value), lengthOf(value));
      return value.isNull ? 0 : sliceOf(offset, lengthOf(value));
    default: return value.word;
  }
}

// The words come zeroed.
extern "C" __global__ void write_rows(i64 rows, i64 fieldCount, const Column* __restrict__ columns,
                                      const Layout* layouts, const u32* starts, u64* words) {
  FOR_EACH(row, rows) {
    u64* own = words + starts[row];
    i64 used = nullWords(fieldCount) + fieldCount;
    for (i64 i = 0; i < fieldCount; i++) {
      Value value = load(columns[i], row);
      if (value.isNull) own[i / 64] |= 1ull << i % 64;
      own[nullWords(fieldCount) + i] = writeField(layouts[i], value, (u8*)own, 8 * used);
      used += longWords(layouts[i], value);
    }
  }
}
