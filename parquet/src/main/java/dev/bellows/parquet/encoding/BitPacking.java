package dev.bellows.parquet.encoding;

import dev.bellows.kernel.function.Memory;

/** Unsigned numbers of one width, packed from the lowest bit of a padded array upwards. */
final class BitPacking {
  /** Four values of this width fit one load, even if they start in the middle of a byte. */
  static final int WIDEST_IN_GROUPS = 16;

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
    for (int i = from; i < to; i++) {
      out[i] = get(bytes, offset, width, i + shift);
    }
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

  /** Unpacks whole groups of eight values, and writes the table's entry for each. */
  static void lookUpGroups(
      byte[] bytes, int offset, int width, long[] table, long[] out, int from, int to) {
    int mask = (1 << width) - 1;
    int halfBytes = width >>> 1;
    int halfBits = (width & 1) * 4;
    for (int i = from, group = offset; i < to; i += 8, group += width) {
      long secondHalf = Memory.readLong(bytes, group + halfBytes) >>> halfBits;
      lookUpFour(Memory.readLong(bytes, group), width, mask, table, out, i);
      lookUpFour(secondHalf, width, mask, table, out, i + 4);
    }
  }

  private static void lookUpFour(
      long first, int width, int mask, long[] table, long[] out, int at) {
    long second = first >>> width;
    long third = second >>> width;
    out[at] = table[(int) first & mask];
    out[at + 1] = table[(int) second & mask];
    out[at + 2] = table[(int) third & mask];
    out[at + 3] = table[(int) (third >>> width) & mask];
  }

  /** At least 57 of them. */
  static long bitsFrom(byte[] bytes, int offset, long bit) {
    return Memory.readLong(bytes, offset + (int) (bit >>> 3)) >>> ((int) bit & 7);
  }
}
