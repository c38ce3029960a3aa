package dev.bellows.kernel.device;

/**
 * A join filter's bits, which are the first {@code size} words: either a bitmap that starts at the
 * minimum, or a Bloom filter as {@code KeyHashes} lays one out. The array never changes.
 */
@SuppressWarnings("ArrayRecordComponent")
public record KeySet(long[] words, int size, boolean isBitmap, long minimum) {}
