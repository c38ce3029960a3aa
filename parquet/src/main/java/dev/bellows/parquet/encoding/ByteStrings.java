package dev.bellows.parquet.encoding;

import dev.bellows.kernel.column.Slices;
import dev.bellows.parquet.input.Buffers;

/** Byte strings copied end to end into one padded array, which grows and is reused. */
public final class ByteStrings {
  private byte[] bytes = Buffers.allocate(0);
  private int capacity;
  private int size;

  public byte[] bytes() {
    return bytes;
  }

  /** Starts again from the front. The old bytes stay readable until they are overwritten. */
  public void clear() {
    size = 0;
  }

  /** Copies a slice of {@code source}, and returns the slice of the copy. */
  public long append(byte[] source, long slice) {
    int length = Slices.length(slice);
    if (length > capacity - size) {
      grow(Math.addExact(size, length));
    }
    System.arraycopy(source, Slices.start(slice), bytes, size, length);
    size += length;
    return Slices.of(size - length, length);
  }

  private void grow(int needed) {
    // If the sum overflows, the larger is the exact need.
    capacity = Math.max(needed, needed + needed / 2);
    byte[] larger = Buffers.allocate(capacity);
    System.arraycopy(bytes, 0, larger, 0, size);
    bytes = larger;
  }
}
