package dev.bellows.kernel.column;

import java.util.Arrays;

/**
 * The byte strings that a column's ids stand for: at least one, not always distinct. Its arrays
 * never change, so work done for each entry may be remembered by the dictionary's identity.
 */
public final class Dictionary {
  public final byte[] bytes;
  public final long[] slices;

  public Dictionary(byte[] bytes, long[] slices) {
    this.bytes = bytes;
    this.slices = slices;
  }

  public int size() {
    return slices.length;
  }

  /** Of a column's first rows, which must have no dictionary. It shares the column's bytes. */
  public static Dictionary of(Column entries, int count) {
    return new Dictionary(entries.bytes, Arrays.copyOf(entries.values, count));
  }
}
