// The blocks of BlockEncoder.java, in which rows cross the bus either way. A block's flags are
// HAS_NULLS and HAS_HIGH.

const int ROWS_BYTES = 4, WORDS_HEADER = 9, PADDING = 8;

struct Uploaded {
  i64 start, size, firstRow, rows;
};

// An unwanted column has no arrays.
struct Decoded {
  Target target;
  Type type;
};

struct Words {
  const u8* packed;
  u64 base;
  int width;
  DEVICE i64 operator[](i64 row) const { return base + readBytes(packed + row * width, width); }
};

// All of a block's threads move their cursors alike. Past the end, one reads only zeros.
struct Cursor {
  const u8* bytes;
  i64 position, end;
  DEVICE const u8* take(u64 count) {
    bool fits = position <= end && count <= end - position;
    position = fits ? position + count : end + 1;
    return fits ? bytes + position - count : nullptr;
  }
  DEVICE Words takeWords(i64 rows) {
    const u8* header = take(WORDS_HEADER);
    const u8* packed = header ? take(header[8] <= 8 ? header[8] * rows : ~0ull) : nullptr;
    return packed ? Words{packed, readBytes(header, 8), header[8]} : Words{bytes, 0, 0};
  }
};

DEVICE void decodeColumn(Cursor& cursor, Uploaded block, Decoded column, u64& found) {
  const u8* first = cursor.take(1);
  u8 flags = first ? *first : 0;
  const u8* nulls = flags & HAS_NULLS ? cursor.take((block.rows + 7) / 8) : nullptr;
  Words low = cursor.takeWords(block.rows);
  Words high = flags & HAS_HIGH ? cursor.takeWords(block.rows) : low;
  auto put = [&](i64 row, i64 word) {
    if (!column.target.values) return;
    i8 isNull = nulls && nulls[row / 8] >> row % 8 & 1;
    store(column.target, block.firstRow + row,
          {word, flags & HAS_HIGH ? high[row] : word >> 63, isNull, {}});
  };
  if (column.type == BYTES) {
    cursor.take(accumulate(
        block.rows, [&](i64 row) { return (u32)low[row]; },
        [&](i64 row, u64 before) {
          u32 length = low[row];
          put(row, length ? sliceOf((u32)(cursor.position + before) & 0x7fffffff, length) : 0);
        }));
  } else if (column.target.values) {
    FOR_THREADS(row, block.rows) put(row, low[row]);
  }
  if (threadIdx.x == 0) setBits(found, flags);
}

extern "C" __global__ void decode_blocks(const u8* __restrict__ bytes, i64 count,
                                         const Uploaded* __restrict__ blocks, i64 columnCount,
                                         const Decoded* __restrict__ columns, u64* found,
                                         u64* unfinished) {
  FOR_BLOCKS(i, count) {
    Uploaded block = blocks[i];
    Cursor cursor = {bytes, block.start + ROWS_BYTES, block.start + block.size - PADDING};
    for (i64 column = 0; column < columnCount; column++) {
      decodeColumn(cursor, block, columns[column], found[column]);
    }
    if (cursor.position != cursor.end) *unfinished = 1;
  }
}

// A piece is one column of one block, whose rows are a span of the positions.
struct Span {
  i64 first, rows;
};

struct Piece {
  const Column& column;
  const i64* positions;
  Span span;
  DEVICE Value operator[](i64 row) const {
    return load(column, positions ? positions[span.first + row] : span.first + row);
  }
  DEVICE i64 wordOf(Value value) const {
    return column.type == BYTES ? lengthOf(value) : value.word;
  }
};

// Both ends are kept so that zero is the empty range, and a larger number a wider one.
struct Range {
  u64 below, above;
  DEVICE void include(i64 word) {
    u64 ordered = word ^ SIGN_BIT;
    below = below > ~ordered ? below : ~ordered;
    above = above > ordered ? above : ordered;
  }
  DEVICE void mergeInto(Range& shared) const {
    raiseTo(shared.below, below);
    raiseTo(shared.above, above);
  }
  DEVICE u64 base() const { return ~below ^ SIGN_BIT; }
  DEVICE int width() const { return (71 - __clzll(above - ~below)) / 8; }
  DEVICE i64 size(i64 rows) const { return WORDS_HEADER + width() * rows; }
};

struct Measure {
  Range low, high;
  u64 flags;
};

// Gives each piece's size, and how much of that is byte strings.
extern "C" __global__ void measure_pieces(i64 pieces, const Span* __restrict__ spans,
                                          i64 columnCount, const Column* __restrict__ columns,
                                          const i64* positions, Measure* measures, i64* sizes) {
  __shared__ Measure all;
  FOR_BLOCKS(i, pieces) {
    Piece piece = {columns[i % columnCount], positions, spans[i / columnCount]};
    i64 rows = piece.span.rows;
    if (threadIdx.x == 0) all = {};
    __syncthreads();
    Measure own = {};
    u64 ownText = 0, text;
    FOR_THREADS(row, rows) {
      Value value = piece[row];
      own.low.include(piece.wordOf(value));
      own.high.include(value.high);
      own.flags |= (value.isNull ? HAS_NULLS : 0) | (isWide(value) ? HAS_HIGH : 0);
      if (piece.column.type == BYTES) ownText += lengthOf(value);
    }
    own.low.mergeInto(all.low);
    own.high.mergeInto(all.high);
    setBits(all.flags, own.flags);
    sumBefore(ownText, text);
    if (threadIdx.x == 0) {
      measures[i] = all;
      sizes[2 * i] = 1 + (all.flags & HAS_NULLS ? (rows + 7) / 8 : 0) + all.low.size(rows) +
                     (all.flags & HAS_HIGH ? all.high.size(rows) : 0) + text;
      sizes[2 * i + 1] = text;
    }
  }
}

template <class Word>
DEVICE u8* writeWords(u8* at, Range range, i64 rows, Word word) {
  int width = range.width();
  if (threadIdx.x == 0) {
    writeBytes(at, 8, range.base());
    at[8] = width;
  }
  FOR_THREADS(row, rows) writeBytes(at + WORDS_HEADER + row * width, width, word(row) - range.base());
  return at + range.size(rows);
}

DEVICE u8* writeNulls(u8* at, Piece piece) {
  i64 rows = piece.span.rows;
  FOR_THREADS(byte, (rows + 7) / 8) {
    u32 bits = 0;
    for (i64 row = 8 * byte; row < Math_min_JJ(8 * byte + 8, rows); row++) {
      bits |= piece[row].isNull << row % 8;
    }
    at[byte] = bits;
  }
  return at + (rows + 7) / 8;
}

extern "C" __global__ void write_pieces(i64 pieces, const Span* __restrict__ spans, i64 columnCount,
                                        const Column* __restrict__ columns, const i64* positions,
                                        const Measure* measures, const i64* starts, u8* bytes) {
  FOR_BLOCKS(i, pieces) {
    Piece piece = {columns[i % columnCount], positions, spans[i / columnCount]};
    i64 rows = piece.span.rows;
    Measure measure = measures[i];
    if (threadIdx.x == 0) bytes[starts[i]] = measure.flags;
    u8* at = bytes + starts[i] + 1;
    if (measure.flags & HAS_NULLS) at = writeNulls(at, piece);
    at = writeWords(at, measure.low, rows, [&](i64 row) { return piece.wordOf(piece[row]); });
    if (measure.flags & HAS_HIGH) {
      writeWords(at, measure.high, rows, [&](i64 row) { return piece[row].high; });
    } else if (piece.column.type == BYTES) {
      accumulate(
          rows, [&](i64 row) { return lengthOf(piece[row]); },
          [&](i64 row, u64 before) {
            Value text = piece[row];
            copyBytes(at + before, bytesOf(text), lengthOf(text));
          });
    }
  }
}
