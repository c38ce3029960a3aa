// Parquet's pages, with a block of threads for each. Nothing in a page is trusted: where anything
// is amiss the work is left unfinished, and the CPU's reader says what is wrong.

// In the orders of Page.java and ValueFormat.java.
enum class Encoding : i64 { DICTIONARY, PLAIN, IDS, BOOLEAN_RUNS };
enum class Reading : i64 { BOOLEAN, SIGNED, UNSIGNED, FLOAT, MILLIS, INT96, DECIMAL, BYTES };

const i64 NO_LEVELS = -1, PREFIXED_LEVELS = -2;

struct Page {
  // The page lies in its column's bytes, which slices count from.
  const u8* bytes;
  i64 start, end;
  i64 levelsSize;
  Encoding encoding;
  i64 rows;
  Reading reading;
  i64 width, bits;
  Target target;
  // Room for the row of each value that is not null.
  u32* rowOfValue;
  // The chunk's dictionary. A column that keeps its ids counts them from firstId; otherwise -1.
  const i64* entries;
  const i64* highEntries;
  i64 entryCount, firstId;
  u64* found;
};

struct Runs {
  u32 starts[BLOCK_SIZE + 1];
  // A repeated number, or the complement of the place of packed ones.
  i64 contents[BLOCK_SIZE];
  u32 count;
  i64 position;
};

// One thread reads the headers of as many runs as fit. It finds none if the bytes have run out.
DEVICE void listRuns(Runs& runs, const u8* bytes, i64 position, i64 end, int width, i64 done,
                     i64 wanted) {
  u32 count = 0;
  while (count < BLOCK_SIZE && done < wanted) {
    i64 header = readVariable(bytes, position, end);
    i64 length = header >> 1, size = header & 1 ? length * width : (width + 7) / 8;
    if (header < 0 || header >> 32 || (!(header & 1) && size > end - position)) break;
    if (header & 1) {
      // Some writers leave out the unused end of the last group.
      size = Math_min_JJ(size, end - position);
      length = (u64)size * 8 / (u32)width;
    }
    runs.contents[count] = header & 1 ? ~position : (i64)readBytes(bytes + position, size);
    runs.starts[count++] = done;
    position += size;
    done = Math_min_JJ(done + length, wanted);
  }
  runs.starts[count] = done;
  runs.count = count;
  runs.position = position;
}

DEVICE u32 unpack(const u8* bytes, i64 index, int width) {
  i64 bit = index * width;
  return readBytes(bytes + bit / 8, (bit % 8 + width + 7) / 8) >> bit % 8 & ((1ull << width) - 1);
}

// Parquet's mix of repeated and bit-packed runs. Calls visit(index, number) for each.
template <class Visit>
DEVICE bool readRuns(Runs& runs, const u8* bytes, i64 position, i64 end, int width, i64 count,
                     Visit visit) {
  if (width == 0) {
    FOR_THREADS(i, count) visit(i, 0);
    return true;
  }
  for (i64 done = 0; done < count;) {
    __syncthreads();
    if (threadIdx.x == 0) listRuns(runs, bytes, position, end, width, done, count);
    __syncthreads();
    if (runs.count == 0) return false;
    FOR_THREADS(offset, runs.starts[runs.count] - done) {
      i64 i = done + offset;
      u32 run = lastAtMost(runs.starts, runs.count, i);
      i64 content = runs.contents[run];
      visit(i, content >= 0 ? content : unpack(bytes + ~content, i - runs.starts[run], width));
    }
    done = runs.starts[runs.count];
    position = runs.position;
  }
  return true;
}

// Byte strings that each follow their length. One thread hops along a copy in shared memory, and
// then all call visit(index, start, length).
template <class Visit>
DEVICE bool readPrefixed(Runs& list, const u8* bytes, i64 position, i64 end, i64 count, Visit visit) {
  const int COPIED = 16 * BLOCK_SIZE;
  __shared__ u8 copy[COPIED];
  for (i64 done = 0; done < count;) {
    i64 size = Math_min_JJ(COPIED, end - position);
    __syncthreads();
    FOR_THREADS(i, size) copy[i] = bytes[position + i];
    __syncthreads();
    if (threadIdx.x == 0) {
      i64 at = 0, found = 0;
      for (; found < Math_min_JJ(BLOCK_SIZE, count - done) && at + 4 <= size; found++) {
        list.starts[found] = position + at + 4;
        at += 4 + (list.contents[found] = readBytes(copy + at, 4));
      }
      list.count = found;
      list.position = position + at;
    }
    __syncthreads();
    if (list.count == 0 || list.position > end) return false;
    FOR_THREADS(i, list.count) visit(done + i, list.starts[i], list.contents[i]);
    done += list.count;
    position = list.position;
  }
  return true;
}

DEVICE bool hasAtMostDigits(Value value, int digits) {
  if (bitLength(value) <= 3 * digits) return true;
  u64 low = value.word, high = value.high, limitLow = 1, limitHigh = 0;
  if (value.high < 0) high = ~high + (low == 0), low = -low;
  for (int i = 0; i < digits; i++) {
    limitHigh = 10 * limitHigh + (10 * (limitLow >> 32) + (10 * (u64)(u32)limitLow >> 32) >> 32);
    limitLow *= 10;
  }
  return high < limitHigh || (high == limitHigh && low < limitLow);
}

// A value that the CPU's reader might refuse comes back as null.
DEVICE Value convert(const Page& page, i64 start, i64 length) {
  const u8* at = page.bytes + start;
  if (page.reading == Reading::BYTES) return number(sliceOf(start, length));
  if (page.reading == Reading::DECIMAL) {
    Value value = length > 0 && length <= 16 ? readBigEndian(at, length) : nullValue();
    return !isWide(value) || hasAtMostDigits(value, page.bits) ? value : nullValue();
  }
  i64 word = length == 4 ? readBytes(at, 4) : readBytes(at, 8);
  switch (page.reading) {
    case Reading::SIGNED: return number(shiftLeft(word, 64 - page.bits) >> (64 - page.bits));
    case Reading::FLOAT: return number(__double_as_longlong(__int_as_float(word)));
    case Reading::MILLIS: return bitLength(number(word)) <= 53 ? number(word * 1000) : nullValue();
    case Reading::INT96: return number(int96ToMicros(word, readBytes(at + 8, 4)));
    default: return number(word);
  }
}

struct Decoder {
  const Page& page;
  Runs& runs;
  i64 position, values;
  bool hasNulls, failed;

  DEVICE void put(i64 index, Value value) {
    failed |= value.isNull;
    if (isWide(value)) setBits(*page.found, HAS_HIGH);
    store(page.target, hasNulls ? page.rowOfValue[index] : index, value);
  }

  DEVICE bool readLevels() {
    i64 size = page.levelsSize;
    if (size == NO_LEVELS) return true;
    if (size == PREFIXED_LEVELS) {
      if (page.end - position < 4) return false;
      size = readBytes(page.bytes + position, 4);
      position += 4;
    }
    if (size > page.end - position) return false;
    i64 start = position, next = position;
    position += size;
    i64 header = readVariable(page.bytes, next, position);
    if (header >= 2 * page.rows && header % 2 == 0 && next < position && page.bytes[next] == 1) {
      return true;
    }
    return readNulls(start);
  }

  DEVICE bool readNulls(i64 start) {
    bool complete = readRuns(runs, page.bytes, start, position, 1, page.rows, [&](i64 row, u32 level) {
      failed |= level > 1;
      store(page.target, row, level ? number(0) : nullValue());
    });
    __syncthreads();
    if (!complete) return false;
    const u8* nulls = page.target.nulls;
    values = accumulate(
        page.rows, [&](i64 row) { return !nulls[row]; },
        [&](i64 row, u64 before) {
          if (!nulls[row]) page.rowOfValue[before] = row;
        });
    __syncthreads();
    hasNulls = values < page.rows;
    if (hasNulls && threadIdx.x == 0) setBits(*page.found, HAS_NULLS);
    return true;
  }

  DEVICE Value entry(u32 id) const {
    if (id >= page.entryCount) return nullValue();
    if (page.firstId >= 0) return number(page.firstId + id);
    i64 word = page.entries[id];
    return {word, page.highEntries ? page.highEntries[id] : word >> 63, false, {}};
  }

  // Ids follow their width, and booleans the size of their runs.
  DEVICE bool readNumbers() {
    bool ids = page.encoding == Encoding::IDS;
    i64 start = position + (ids ? 1 : 4);
    if (start > page.end) return false;
    i64 first = readBytes(page.bytes + position, start - position);
    if (first > (ids ? 32 : page.end - start)) return false;
    return readRuns(runs, page.bytes, start, ids ? page.end : start + first, ids ? first : 1, values,
                    [&](i64 i, u32 read) {
                      put(i, ids ? entry(read) : read <= 1 ? number(read) : nullValue());
                    });
  }

  DEVICE bool readPlain() {
    auto putConverted = [&](i64 i, i64 start, i64 length) { put(i, convert(page, start, length)); };
    if (page.reading == Reading::BOOLEAN) {
      if ((values + 7) / 8 > page.end - position) return false;
      FOR_THREADS(i, values) put(i, number(unpack(page.bytes + position, i, 1)));
    } else if (page.width == 0) {
      return readPrefixed(runs, page.bytes, position, page.end, values, putConverted);
    } else {
      if (values * page.width > page.end - position) return false;
      FOR_THREADS(i, values) putConverted(i, position + i * page.width, page.width);
    }
    return true;
  }

  // A page of nulls may store nothing, not even a header.
  DEVICE bool readValues() {
    bool plain = page.encoding == Encoding::PLAIN || page.encoding == Encoding::DICTIONARY;
    return values == 0 || (plain ? readPlain() : readNumbers());
  }
};

// Dictionaries are decoded by one launch, and the pages that use them by the next.
extern "C" __global__ void decode_pages(i64 count, const Page* __restrict__ pages, u64* unfinished) {
  __shared__ Runs runs;
  FOR_BLOCKS(i, count) {
    Page page = pages[i];
    Decoder decoder = {page, runs, page.start, page.rows, false, false};
    if (!decoder.readLevels() || !decoder.readValues() || decoder.failed) *unfinished = 1;
  }
}
