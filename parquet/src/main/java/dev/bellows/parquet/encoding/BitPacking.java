package dev.bellows.parquet.encoding;

import dev.bellows.kernel.function.Memory;

/** Unsigned numbers of one width, packed from the lowest bit of a padded array upwards. */
final class BitPacking {
  /** A value that starts at a byte's last bit must still end within one load. */
  private static final int WIDEST_SINGLE_LOAD = 57;

  private BitPacking() {}

  /** The value at {@code index}, which is at most 57 bits wide. */
  static long get(byte[] bytes, int offset, int width, int index) {
    return bitsFrom(bytes, offset, (long) index * width) & ((1L << width) - 1);
  }

  /** Sets {@code out[i]} to value {@code i + shift}, for {@code from <= i < to}. */
  static void unpack(byte[] bytes, int offset, int width, int shift, long[] out, int from, int to) {
    if (width > WIDEST_SINGLE_LOAD) {
      unpackWide(bytes, offset, width, shift, out, from, to);
      return;
    }
    // Eight values fill a whole number of bytes, so groups of eight start on a byte.
    int groupsFrom = width > 16 ? to : Math.min(to, from + (-(from + shift) & 7));
    int groupsTo = groupsFrom + ((to - groupsFrom) & ~7);
    int groupsOffset = offset + ((groupsFrom + shift) >>> 3) * width;
    unpackSingly(bytes, offset, width, shift, out, from, groupsFrom);
    unpackGroups(bytes, groupsOffset, width, out, groupsFrom, groupsTo);
    unpackSingly(bytes, offset, width, shift, out, groupsTo, to);
  }

  private static void unpackSingly(
      byte[] bytes, int offset, int width, int shift, long[] out, int from, int to) {
    for (int i = from; i < to; i++) {
      out[i] = get(bytes, offset, width, i + shift);
    }
  }

  /** Four values of up to 16 bits come from each load. */
  private static void unpackGroups(
      byte[] bytes, int offset, int width, long[] out, int from, int to) {
    long mask = (1L << width) - 1;
    int halfBytes = width >>> 1;
    int halfBits = (width & 1) * 4;
    for (int i = from, group = offset; i < to; i += 8, group += width) {
      unpackFour(Memory.readLong(bytes, group), width, mask, out, i);
      unpackFour(Memory.readLong(bytes, group + halfBytes) >>> halfBits, width, mask, out, i + 4);
    }
  }

  private static void unpackFour(long word, int width, long mask, long[] out, int at) {
    long second = word >>> width;
    long third = second >>> width;
    out[at] = word & mask;
    out[at + 1] = second & mask;
    out[at + 2] = third & mask;
    out[at + 3] = (third >>> width) & mask;
  }

  private static void unpackWide(
      byte[] bytes, int offset, int width, int shift, long[] out, int from, int to) {
    long mask = -1L >>> (Long.SIZE - width);
    for (int i = from; i < to; i++) {
      long bit = (long) (i + shift) * width;
      long lower = bitsFrom(bytes, offset, bit) & 0xFFFF_FFFFL;
      out[i] = (lower | bitsFrom(bytes, offset, bit + Integer.SIZE) << Integer.SIZE) & mask;
    }
  }

  private static long bitsFrom(byte[] bytes, int offset, long bit) {
    return Memory.readLong(bytes, offset + (int) (bit >>> 3)) >>> ((int) bit & 7);
  }
}
