package dev.bellows.parquet.write;

import dev.bellows.kernel.function.Memory;
import java.util.Arrays;
import org.apache.parquet.bytes.BytesInput;

/** A growing array of bytes. */
final class Output {
  byte[] bytes = new byte[64];
  int size;

  /** Makes room for so many more, and for a whole word to be stored at the last of them. */
  void reserve(long count) {
    if (size + count + Long.BYTES > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.toIntExact((size + count + Long.BYTES) * 5 / 4));
    }
  }

  /** Writes the word's low bytes. */
  void put(long word, int count) {
    reserve(count);
    Memory.writeLong(bytes, size, word);
    size += count;
  }

  void put(byte[] source, int start, int length) {
    reserve(length);
    System.arraycopy(source, start, bytes, size, length);
    size += length;
  }

  void putVariable(int value) {
    int rest = value;
    for (; (rest & ~0x7F) != 0; rest >>>= 7) {
      put(rest | 0x80, 1);
    }
    put(rest, 1);
  }

  /** Valid until the next change. */
  BytesInput view() {
    return BytesInput.from(bytes, 0, size);
  }
}
