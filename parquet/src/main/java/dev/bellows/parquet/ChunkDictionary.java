package dev.bellows.parquet;

import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.encoding.ByteCursor;
import dev.bellows.parquet.encoding.RunLengthDecoder;
import dev.bellows.parquet.encoding.ValueDecoder;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.input.Buffers;
import dev.bellows.parquet.page.DictionaryPage;
import java.util.stream.LongStream;
import org.apache.parquet.format.Encoding;
import org.jspecify.annotations.Nullable;

/** One column chunk's dictionary. Numbers are looked up in it, and byte strings keep their ids. */
final class ChunkDictionary {
  private final Words entries;

  /** What each id decodes to: its value if that is a one-word number, and otherwise itself. */
  private final long[] table;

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
    table =
        keepsBytes || entries.isWide()
            ? LongStream.range(0, page.entries()).toArray()
            : entries.low;
  }

  private static ByteCursor ownedCopy(ByteCursor borrowed) {
    int size = borrowed.remaining();
    byte[] bytes = Buffers.allocate(size);
    System.arraycopy(borrowed.bytes(), borrowed.position(), bytes, 0, size);
    return new ByteCursor(bytes, 0, size);
  }

  /** A decoder for a page of ids, whose output {@link #finish} completes. */
  ValueDecoder decoder(ByteCursor ids) {
    return RunLengthDecoder.ofIds(ids, table);
  }

  void finish(Words decoded, int from, int to) {
    decoded.lookUpIfWide(entries, from, to);
  }
}
