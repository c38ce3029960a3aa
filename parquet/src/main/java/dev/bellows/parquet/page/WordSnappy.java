package dev.bellows.parquet.page;

import dev.bellows.kernel.function.Memory;
import dev.bellows.parquet.encoding.ByteCursor;
import org.apache.parquet.io.ParquetDecodingException;

/**
 * A Snappy decoder that is about twice as fast as the native one on 64-bit integers, and slower on
 * text. Such an integer compresses to a pair: its few low bytes as a literal, then a copy of an
 * earlier integer's high bytes. Merging the two in a register makes that one load and one store,
 * and a later load of the same word never has to wait for two partial stores.
 *
 * <p>A tag's low two bits give its kind: 0 is a literal, and 1, 2 and 3 are copies whose distance
 * follows in 1, 2 and 4 bytes.
 */
final class WordSnappy {
  /** All clear in the tag of a literal of one to four bytes: [0000][length - 1:2][00]. */
  private static final int SHORT_LITERAL_BITS = 0xF3;

  /** A pair is written in whole words, up to this far beyond its start. */
  private static final int WIDEST_PAIR = 72;

  /** After this many one-word pairs in a row, more are expected. */
  private static final int STREAK = 4;

  /** For a tag of kind 1 or 2: [distance mask:32][distance's upper bits:24][length:8]; else 0. */
  private static final long[] COPIES = copies();

  private final byte[] in;
  private final int inEnd;
  private final byte[] out;
  private final int size;
  private int read;
  private int written;

  private WordSnappy(ByteCursor elements, byte[] out, int size) {
    this.in = elements.bytes();
    this.read = elements.position();
    this.inEnd = read + elements.remaining();
    this.out = out;
    this.size = size;
  }

  /** Fills the first {@code size} bytes of {@code target}, or fails. */
  static void decompress(ByteCursor source, byte[] target, int size) {
    check(source.readCount() == size);
    WordSnappy decoder = new WordSnappy(source, target, size);
    while (decoder.written < size) {
      decoder.oneWordPairs();
      if (!decoder.anyPairs()) {
        decoder.anyElement();
      }
    }
    check(decoder.read == decoder.inEnd);
  }

  private static long[] copies() {
    long[] copies = new long[256];
    for (int upper = 0; upper < 64; upper++) {
      copies[upper << 2 | 1] = 0xFFL << 32 | (upper >> 3) << 16 | (4 + (upper & 7));
      copies[upper << 2 | 2] = 0xFFFFL << 32 | (upper + 1);
    }
    return copies;
  }

  /** Decodes while each pair makes exactly one word. */
  private void oneWordPairs() {
    byte[] in = this.in;
    byte[] out = this.out;
    int from = read;
    int to = written;
    for (int end = size - WIDEST_PAIR; to < end; to += Long.BYTES) {
      long next = Memory.readLong(in, from);
      int tag = (int) next;
      if ((tag & SHORT_LITERAL_BITS) != 0) {
        break;
      }
      int moreBytes = tag >> 2 & 3;
      int moreBits = tag << 1; // A shift uses only the low six bits.
      int copy = (int) (next >>> 16 >>> moreBits);
      long entry = COPIES[copy & 0xFF];
      int distance = distance(copy, entry);
      if (length(entry) + moreBytes != 7 || distance < Long.BYTES || distance > to) {
        break;
      }
      long copied = Memory.readLong(out, to - distance);
      Memory.writeLong(out, to, merge(next >>> 8, copied, -256L << moreBits));
      from = from + moreBytes + 3 + (copy & 3);
    }
    read = from;
    written = to;
  }

  /**
   * Decodes copies from at least a word back, each with or without a short literal before it.
   * Returns true after a streak of one-word pairs, and false at anything that it cannot decode.
   */
  private boolean anyPairs() {
    byte[] in = this.in;
    byte[] out = this.out;
    int from = read;
    int to = written;
    int streak = 0;
    for (int end = size - WIDEST_PAIR; to < end && streak < STREAK; ) {
      long next = Memory.readLong(in, from);
      int tag = (int) next;
      // Masks stand in for branches, which sorted keys with repeats would mispredict.
      int ifLiteral = ifZero(tag & SHORT_LITERAL_BITS);
      int literalLength = ((tag >> 2 & 3) + 1) & ifLiteral;
      int copy = (int) (next >>> (((tag << 1) + 16) & ifLiteral));
      long entry = COPIES[copy & 0xFF];
      int distance = distance(copy, entry);
      if (distance < Long.BYTES || distance > to) {
        break;
      }
      long copied = Memory.readLong(out, to - distance);
      long word = merge(next >>> 8, copied, -1L << (literalLength * Byte.SIZE));
      int length = literalLength + length(entry);
      finishPair(out, to, distance, length, word);
      streak = (streak + 1) & ifLiteral & ifZero(length ^ Long.BYTES);
      to += length;
      from = from + (literalLength - ifLiteral) + 1 + (copy & 3);
    }
    read = from;
    written = to;
    return streak == STREAK;
  }

  private static void finishPair(byte[] out, int to, int distance, int length, long firstWord) {
    // Most long copies repeat one value, and writing the most that there can be needs no branch.
    for (int i = 0; i < WIDEST_PAIR; i += Long.BYTES) {
      Memory.writeLong(out, to + i, firstWord);
    }
    // One test for both the distance and the length being over a word.
    if (((Long.BYTES - distance) & (Long.BYTES - length)) < 0) {
      for (int i = Long.BYTES; i < length; i += Long.BYTES) {
        Memory.writeLong(out, to + i, Memory.readLong(out, to + i - distance));
      }
    }
  }

  /** All ones if the number, which is not negative, is zero; otherwise 0. */
  private static int ifZero(int number) {
    return (number - 1) >> 31;
  }

  private static int length(long entry) {
    return (int) entry & 0xFF;
  }

  /** {@code copy} holds the tag and the bytes after it. */
  private static int distance(int copy, long entry) {
    return ((copy >>> 8) & (int) (entry >>> 32)) | ((int) entry >>> 8);
  }

  private static long merge(long literal, long copied, long copiedBits) {
    return literal ^ ((literal ^ copied) & copiedBits);
  }

  /** Decodes one element with every check. This also catches a pair that overran the input. */
  private void anyElement() {
    int tag = (int) take(1);
    switch (tag & 3) {
      case 0 -> literal(1 + (tag >> 2 < 60 ? tag >> 2 : take((tag >> 2) - 59)));
      case 1 -> copy(length(COPIES[tag]), (tag >> 5 << 8) | take(1));
      case 2 -> copy(length(COPIES[tag]), take(2));
      default -> copy((tag >> 2) + 1, take(4));
    }
  }

  private long take(int count) {
    check(count <= inEnd - read);
    read += count;
    return Memory.readLong(in, read - count) & ~(-1L << (count * Byte.SIZE));
  }

  private void literal(long length) {
    check(length <= inEnd - read && length <= size - written);
    System.arraycopy(in, read, out, written, (int) length);
    read += (int) length;
    written += (int) length;
  }

  private void copy(int length, long distance) {
    check(distance > 0 && distance <= written && length <= size - written);
    int source = written - (int) distance;
    // A copy that overlaps itself repeats a pattern, of which each round doubles the amount.
    for (int end = written + length; written < end; ) {
      int count = Math.min(end - written, written - source);
      System.arraycopy(out, source, out, written, count);
      written += count;
    }
  }

  private static void check(boolean condition) {
    if (!condition) {
      throw new ParquetDecodingException("A page is not valid Snappy data of its declared size");
    }
  }
}
