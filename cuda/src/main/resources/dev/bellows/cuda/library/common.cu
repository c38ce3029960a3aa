// What the library's kernels share.

// What a decoder found in a column, so that the host can drop the arrays that it does not need.
const u64 HAS_NULLS = 1, HAS_HIGH = 2;

// The sum of the values of the block's earlier threads. All threads call it together.
DEVICE u64 sumBefore(u64 value, u64& total) {
  __shared__ u64 ofWarp[WARPS];
  u32 lane = threadIdx.x % 32, warp = threadIdx.x / 32;
  u64 through = value;
  for (u32 distance = 1; distance < 32; distance *= 2) {
    u64 lower = __shfl_up_sync(ALL_LANES, through, distance);
    if (lane >= distance) through += lower;
  }
  if (lane == 31) ofWarp[warp] = through;
  __syncthreads();
  u64 before = through - value;
  total = 0;
  for (u32 other = 0; other < WARPS; other++) {
    if (other < warp) before += ofWarp[other];
    total += ofWarp[other];
  }
  __syncthreads();
  return before;
}

// Calls visit(item, the sum of the sizes before it) for each item, and returns the sum of all.
// All the block's threads call it together. Each takes a stretch, so there is only one scan.
template <class Size, class Visit>
DEVICE u64 accumulate(i64 count, Size size, Visit visit) {
  i64 share = (count + BLOCK_SIZE - 1) / BLOCK_SIZE;
  i64 first = threadIdx.x * share, end = Math_min_JJ(first + share, count);
  u64 own = 0, total;
  for (i64 item = first; item < end; item++) own += size(item);
  u64 before = sumBefore(own, total);
  for (i64 item = first; item < end; item++) {
    u64 next = before + size(item);
    visit(item, before);
    before = next;
  }
  return total;
}

// The last of `count` ascending numbers that is at most `limit`. The first one is.
DEVICE u32 lastAtMost(const u32* numbers, u32 count, u32 limit) {
  u32 low = 0;
  while (count > 1) {
    u32 half = count / 2;
    if (numbers[low + half] <= limit) low += half;
    count -= half;
  }
  return low;
}

// Little-endian, at any alignment.
DEVICE u64 readBytes(const u8* at, int count) {
  u64 word = 0;
  for (int i = 0; i < count; i++) word |= (u64)at[i] << 8 * i;
  return word;
}

DEVICE void writeBytes(u8* at, int count, u64 word) {
  for (int i = 0; i < count; i++) at[i] = word >> 8 * i;
}

DEVICE void copyBytes(u8* __restrict__ target, const u8* __restrict__ source, u32 count) {
  for (u32 i = 0; i < count; i++) target[i] = source[i];
}

// Seven bits in each byte, lowest first. Gives -1 if it is cut off, or longer than five bytes.
DEVICE i64 readVariable(const u8* bytes, i64& position, i64 end) {
  i64 value = 0;
  for (int shift = 0; shift < 35 && position < end; shift += 7) {
    u8 next = bytes[position++];
    value |= (i64)(next & 0x7f) << shift;
    if (next < 0x80) return value;
  }
  return -1;
}

// Two's complement, as Java's BigInteger reads it, in 1 to 16 bytes.
DEVICE Value readBigEndian(const u8* bytes, int count) {
  u64 low = (i64)(i8)bytes[0], high = (i64)low >> 63;
  for (int i = 1; i < count; i++) {
    high = high << 8 | low >> 56;
    low = low << 8 | bytes[i];
  }
  return {(i64)low, (i64)high, false, {}};
}

// The inverse, in the fewest bytes. Returns how many.
DEVICE int writeBigEndian(Value value, u8* bytes) {
  int count = bitLength(value) / 8 + 1;
  for (int i = 0; i < count; i++) {
    bytes[count - 1 - i] = (i < 8 ? value.word : value.high) >> 8 * (i % 8);
  }
  return count;
}
