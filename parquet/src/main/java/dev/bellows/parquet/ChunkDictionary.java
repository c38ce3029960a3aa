package dev.bellows.parquet;

import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.encoding.ByteCursor;
import dev.bellows.parquet.encoding.ValueDecoder;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.input.Buffers;
import dev.bellows.parquet.page.DictionaryPage;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** One column chunk's dictionary. Numbers are looked up in it, and byte strings keep their ids. */
final class ChunkDictionary {
  private final Words entries;

  /** Present for byte strings, unless the dictionary is empty. */
  final @Nullable Dictionary strings;

  ChunkDictionary(DictionaryPage page, ColumnRequest.Stored request, ValueDecoders decoders) {
    boolean keepsBytes = request.type() == Type.BYTES && page.entries() > 0;
    ByteCursor values = keepsBytes ? ownedCopy(page.values()) : page.values();
    ValueDecoder decoder = decoders.create(Encoding.PLAIN, values);
    entries = new Words(request, page.entries());
    if (page.entries() > 0) {
      decoder.read(0, entries.low, 0, page.entries());
      entries.convert(0, page.entries(), decoder.bytes());
    }
    strings = keepsBytes ? new Dictionary(values.bytes(), entries.low) : null;
  }

  private static ByteCursor ownedCopy(ByteCursor borrowed) {
    int size = borrowed.remaining();
    byte[] bytes = Buffers.allocate(size);
    System.arraycopy(borrowed.bytes(), borrowed.position(), bytes, 0, size);
    return new ByteCursor(bytes, 0, size);
  }

  /** Replaces the ids of numbers with their values, and checks the ids of byte strings. */
  void resolve(Words ids, int from, int to) {
    if (strings == null) {
      ids.lookUp(entries, from, to);
    } else {
      checkIds(ids.low, from, to);
    }
  }

  private void checkIds(long[] ids, int from, int to) {
    long lastId = entries.low.length - 1L;
    long signs = 0;
    for (int i = from; i < to; i++) {
      signs |= lastId - ids[i];
    }
    if (signs < 0) {
      throw new ParquetDecodingException("An id lies outside its dictionary");
    }
  }
}
