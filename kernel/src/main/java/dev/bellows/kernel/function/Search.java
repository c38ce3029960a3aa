package dev.bellows.kernel.function;

import static dev.bellows.kernel.column.Slices.end;
import static dev.bellows.kernel.column.Slices.length;
import static dev.bellows.kernel.column.Slices.start;

import dev.bellows.kernel.column.Slices;

/** Finds byte strings within others. */
public final class Search {
  private static final long ONES = 0x0101010101010101L;

  private Search() {}

  public static boolean contains(byte[] text, long slice, byte[] part, long partSlice) {
    return endOfFirst(text, start(slice), end(slice), part, partSlice) >= 0;
  }

  /** How many bytes come before the part; -1 if it is absent. */
  public static int offsetOf(byte[] text, long slice, byte[] part, long partSlice) {
    int after = endOfFirst(text, start(slice), end(slice), part, partSlice);
    return after < 0 ? -1 : after - length(partSlice) - start(slice);
  }

  /**
   * LIKE, for a pattern whose only wildcard is %. The pattern is the texts around the wildcards, at
   * least two, each after its 4-byte length.
   */
  public static boolean like(byte[] text, long slice, byte[] pattern, long patternSlice) {
    long part = partAt(pattern, start(patternSlice));
    if (!Strings.startsWith(text, slice, pattern, part)) {
      return false;
    }
    int at = start(slice) + length(part);
    part = partAt(pattern, end(part));
    while (at >= 0 && end(part) < end(patternSlice)) {
      at = endOfFirst(text, at, end(slice), pattern, part);
      part = partAt(pattern, end(part));
    }
    return at >= 0 && Strings.endsWith(text, Slices.of(at, end(slice) - at), pattern, part);
  }

  private static long partAt(byte[] pattern, int offset) {
    return Slices.of(offset + 4, Memory.readInt(pattern, offset));
  }

  /** Tests eight starts at a time for the part's first and last bytes. Gives -1 if it is absent. */
  private static int endOfFirst(byte[] text, int from, int to, byte[] part, long partSlice) {
    int size = length(partSlice);
    if (size == 0) {
      return from;
    }
    int lastWord = to - size - 7;
    if (lastWord < from) {
      return endOfFirstSlowly(text, from, to, part, partSlice);
    }
    long firsts = (part[start(partSlice)] & 0xFF) * ONES;
    long lasts = (part[end(partSlice) - 1] & 0xFF) * ONES;
    int next = from;
    while (next < lastWord + 8) {
      int at = Math.min(next, lastWord);
      long misses =
          (Memory.readLong(text, at) ^ firsts) | (Memory.readLong(text, at + size - 1) ^ lasts);
      long hits = (misses - ONES) & ~misses & (ONES << 7);
      while (hits != 0) {
        int candidate = at + (Long.numberOfTrailingZeros(hits) >>> 3);
        if (Strings.same(text, candidate, part, start(partSlice), size)) {
          return candidate + size;
        }
        hits &= hits - 1;
      }
      next += 8;
    }
    return -1;
  }

  private static int endOfFirstSlowly(byte[] text, int from, int to, byte[] part, long partSlice) {
    for (int at = from; at + length(partSlice) <= to; at++) {
      if (Strings.same(text, at, part, start(partSlice), length(partSlice))) {
        return at + length(partSlice);
      }
    }
    return -1;
  }
}
