package dev.bellows.kernel.column;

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
}
