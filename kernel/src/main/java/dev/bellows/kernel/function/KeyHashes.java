package dev.bellows.kernel.function;

import dev.bellows.kernel.column.Slices;

/** The 64-bit hash of hash tables and join filters. Its upper bits are the best. */
public final class KeyHashes {
  public static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private KeyHashes() {}

  public static long mix(long word) {
    long product = word * GOLDEN;
    return (product ^ (product >>> 32)) * GOLDEN;
  }

  public static long ofBytes(long seed, byte[] bytes, long slice) {
    long hash = seed + Slices.length(slice);
    int at = Slices.start(slice);
    int end = Slices.end(slice);
    for (; at + 8 < end; at += 8) {
      hash = mix(hash ^ Memory.readLong(bytes, at));
    }
    return mix(hash ^ Strings.prefix(bytes, at, end - at));
  }

  /** Which word of a Bloom filter, whose size is a power of two, holds a hash's bits. */
  public static int bloomWord(long hash, int size) {
    return (int) (hash >>> 40) & (size - 1);
  }

  public static long bloomBits(long hash) {
    return 1L << (hash >>> 22) | 1L << (hash >>> 28) | 1L << (hash >>> 34);
  }
}
