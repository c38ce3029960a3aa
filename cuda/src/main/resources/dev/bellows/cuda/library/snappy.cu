// Snappy, with a block of threads for each stream, all of them busy even if its elements are tiny.
//
// Elements have no index, so the input is parsed a tile at a time. Each thread works out, for every
// byte of its segment, where the elements would leave the segment if one started there. One thread
// follows these exits to find each segment's true entry. Then the tile's output is made a window at
// a time: each byte notes where it comes from, and follows copies of copies to a known byte.

// An odd number of words keeps neighbouring threads in different banks of shared memory.
const int SEGMENT = 28, TILE = SEGMENT * BLOCK_SIZE;
const int STRETCH = 17, WINDOW = STRETCH * BLOCK_SIZE;
const int LONGEST_HEADER = 5;

struct Stream {
  const u8* source;
  i64 size;
  u8* target;
  i64 targetSize;
  i64 isSnappy;
};

struct Tile {
  u8 input[TILE + LONGEST_HEADER];
  u16 entries[BLOCK_SIZE];
  u32 outputStarts[BLOCK_SIZE];
  i64 consumed;
  union {
    u16 exits[TILE];
    // An earlier place in the output, or the complement of a place in the input.
    i32 origins[WINDOW];
  };
};

// A literal's bytes follow its header.
struct Element {
  bool isLiteral;
  int header;
  i64 length;
  u32 distance;
  DEVICE i64 size() const { return header + (isLiteral ? length : 0); }
};

DEVICE Element elementAt(const u8* at) {
  int upper = at[0] >> 2;
  switch (at[0] & 3) {
    case 0:
      if (upper < 60) return {true, 1, upper + 1, 0};
      return {true, upper - 58, (i64)readBytes(at + 1, upper - 59) + 1, 0};
    case 1: return {false, 2, 4 + (upper & 7), (u32)(upper >> 3 << 8 | at[1])};
    case 2: return {false, 3, upper + 1, (u32)readBytes(at + 1, 2)};
    default: return {false, 5, upper + 1, (u32)readBytes(at + 1, 4)};
  }
}

// Fills in the entries, output starts and consumed input. Returns the size of the tile's output.
DEVICE u64 parse(Tile& tile, int size) {
  int first = threadIdx.x * SEGMENT, end = Math_min_II(first + SEGMENT, size);
  for (int at = end - 1; at >= first; at--) {
    int next = Math_min_JJ(at + elementAt(tile.input + at).size(), TILE);
    tile.exits[at] = next < end ? tile.exits[next] : next;
  }
  tile.entries[threadIdx.x] = TILE;
  __syncthreads();
  if (threadIdx.x == 0) {
    for (u32 at = 0; at < size; at = tile.exits[at]) tile.entries[at / SEGMENT] = at;
  }
  __syncthreads();
  u64 produced = 0, total;
  for (i64 at = tile.entries[threadIdx.x]; at < end;) {
    Element element = elementAt(tile.input + at);
    produced += element.length;
    at += element.size();
    if (at >= size) tile.consumed = at;
  }
  tile.outputStarts[threadIdx.x] = sumBefore(produced, total);
  __syncthreads();
  return total;
}

// For this thread's stretch of a window. Places count from the start of the tile's output, which
// follows `written` bytes. Returns false if a copy reaches before the stream's start.
DEVICE bool noteOrigins(Tile& tile, int windowStart, int windowEnd, int read, int written) {
  int place = windowStart + threadIdx.x * STRETCH, end = Math_min_II(place + STRETCH, windowEnd);
  if (place >= end) return true;
  u32 segment = lastAtMost(tile.outputStarts, BLOCK_SIZE, place);
  int at = tile.entries[segment], start = tile.outputStarts[segment];
  while (place < end) {
    Element element = elementAt(tile.input + at);
    if (!element.isLiteral && element.distance - 1 >= written + start) return false;
    for (int stop = Math_min_JJ(start + element.length, end); place < stop; place++) {
      tile.origins[place - windowStart] = element.isLiteral
                                              ? ~(read + at + element.header + (place - start))
                                              : written + place - (int)element.distance;
    }
    start += element.length;
    at += element.size();
  }
  return true;
}

// Threads shorten each other's chains as they go. Any value that an origin has held is right.
DEVICE void writeWindow(Tile& tile, const Stream& stream, int start, int size) {
  volatile i32* origins = tile.origins;
  FOR_THREADS(i, size) {
    int origin = origins[i];
    while (origin >= start) origins[i] = origin = origins[origin - start];
    stream.target[start + i] = origin < 0 ? stream.source[~origin] : stream.target[origin];
  }
}

DEVICE bool expand(const Stream& stream) {
  __shared__ Tile tile;
  i64 read = 0, written = 0;
  if (readVariable(stream.source, read, stream.size) != stream.targetSize) return false;
  while (read < stream.size) {
    i64 left = stream.size - read;
    __syncthreads();
    FOR_THREADS(i, Math_min_JJ(left, TILE) + LONGEST_HEADER) {
      tile.input[i] = i < left ? stream.source[read + i] : 0;
    }
    __syncthreads();
    u64 produced = parse(tile, Math_min_JJ(left, TILE));
    if (tile.consumed > left || produced > stream.targetSize - written) return false;
    for (int start = 0; start < produced; start += WINDOW) {
      int end = Math_min_JJ(start + WINDOW, produced);
      if (__syncthreads_or(!noteOrigins(tile, start, end, read, written))) return false;
      writeWindow(tile, stream, written + start, end - start);
      __syncthreads();
    }
    read += tile.consumed;
    written += produced;
  }
  return written == stream.targetSize;
}

extern "C" __global__ void expand_streams(i64 count, const Stream* __restrict__ streams,
                                          u64* unfinished) {
  FOR_BLOCKS(i, count) {
    Stream stream = streams[i];
    if (!stream.isSnappy) {
      FOR_THREADS(byte, stream.size) stream.target[byte] = stream.source[byte];
    } else if (!expand(stream)) {
      *unfinished = 1;
    }
  }
}
