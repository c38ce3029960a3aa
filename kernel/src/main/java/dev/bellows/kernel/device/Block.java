package dev.bellows.kernel.device;

/** Encoded rows that belong to one partition, and what they take in memory once decoded. */
@SuppressWarnings("ArrayRecordComponent")
public record Block(int partition, byte[] bytes, int rows, long decodedBytes) {
  /** A block is [rows:32][columns][padding], so that any word can be read with one 8-byte load. */
  public static final int PADDING = 8;

  /** A block of several rows has at most about this many bytes. */
  public static final int MAX_BYTES = 2 << 20;
}
