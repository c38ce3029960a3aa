package dev.bellows.parquet.encoding;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;
import org.apache.parquet.io.ParquetDecodingException;

/** PLAIN byte strings: each is [length:32][bytes]. */
final class PlainBinaryDecoder extends SequentialDecoder {
  private final ByteCursor cursor;

  PlainBinaryDecoder(ByteCursor cursor, long[] scratch) {
    super(scratch);
    this.cursor = cursor;
  }

  @Override
  void next(long[] out, int from, int to) {
    byte[] bytes = cursor.bytes();
    int position = cursor.position();
    int end = position + cursor.remaining();
    for (int i = from; i < to; i++) {
      int length = Memory.readInt(bytes, position);
      int start = position + Integer.BYTES;
      if (length < 0 || length > end - start) {
        throw new ParquetDecodingException("A string of " + length + " bytes leaves its page");
      }
      out[i] = Slices.of(start, length);
      position = start + length;
    }
    cursor.take(position - cursor.position());
  }

  @Override
  public byte[] bytes() {
    return cursor.bytes();
  }
}
