package dev.bellows.parquet.page;

import static dev.bellows.parquet.page.PageReader.check;

import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.ValueFormat;
import dev.bellows.parquet.input.FileInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.schema.Type.Repetition;

/** Reads a chunk straight into a device's buffers, and lists its pages as their headers pass. */
final class StoredPages {
  private final FileInput input;
  private final ColumnChunkMetaData chunk;
  private final ValueFormat format;
  private final boolean optional;
  private final long start;
  private final List<Page> pages = new ArrayList<>();
  private long nextHeader;
  private long rows;

  StoredPages(FileInput input, ColumnChunkMetaData chunk, ValueFormat format) {
    this.input = input;
    this.chunk = chunk;
    this.format = format;
    optional = chunk.getPrimitiveType().isRepetition(Repetition.OPTIONAL);
    nextHeader = chunk.getStartingPos();
    start = alignDown(nextHeader);
  }

  List<Page> copy(Chunk.Destination destination) throws IOException {
    long chunkEnd = chunk.getStartingPos() + chunk.getTotalSize();
    long end = Math.min(input.length(), alignDown(chunkEnd + input.alignment() - 1));
    for (long next = start; next < end; ) {
      long position = next;
      int size = (int) Math.min(alignDown(Chunk.Destination.WINDOW), end - position);
      destination.put(position - start, size, window -> read(position, window));
      // A header that a window cut short comes again at the start of the next.
      next =
          isComplete() || nextHeader >= position + size ? position + size : alignDown(nextHeader);
      check(next > position, "A page's header cannot be read");
    }
    check(
        rows == chunk.getValueCount() && nextHeader <= chunkEnd,
        "The pages do not fill their chunk");
    return pages;
  }

  private boolean isComplete() {
    return rows >= chunk.getValueCount();
  }

  private long alignDown(long position) {
    return position - position % input.alignment();
  }

  private void read(long position, ByteBuffer window) throws IOException {
    input.read(position, window);
    while (!isComplete() && nextHeader < position + window.limit()) {
      int offset = (int) (nextHeader - position);
      ByteBufferInputStream stream =
          ByteBufferInputStream.wrap(window.slice(offset, window.limit() - offset));
      PageHeader header;
      try {
        header = Util.readPageHeader(stream);
      } catch (IOException cutShort) {
        return;
      }
      check(header.getCompressed_page_size() >= 0, "A page has a negative size");
      long body = nextHeader + stream.position();
      add(header, body - start);
      rows += PageReader.rowsOf(header);
      nextHeader = body + header.getCompressed_page_size();
    }
  }

  private void add(PageHeader header, long offset) {
    int count = PageReader.rowsOf(header);
    switch (header.getType()) {
      case DICTIONARY_PAGE -> {
        int entries = PageReader.dictionaryOf(header).getNum_values();
        pages.add(
            new Page(
                Page.Encoding.DICTIONARY,
                entries,
                Page.NO_LEVELS,
                List.of(body(header, offset, 0, true))));
      }
      case DATA_PAGE -> {
        DataPageHeader details = header.getData_page_header();
        check(
            !optional || details.getDefinition_level_encoding() == Encoding.RLE,
            "Levels are not in runs");
        add(
            details.getEncoding(),
            count,
            Page.PREFIXED_LEVELS,
            List.of(body(header, offset, 0, true)));
      }
      case DATA_PAGE_V2 -> addVersion2(header, offset, count);
      case INDEX_PAGE -> {}
    }
  }

  /** Its levels are never compressed. */
  private void addVersion2(PageHeader header, long offset, int count) {
    DataPageHeaderV2 details = header.getData_page_header_v2();
    int levels = details.getDefinition_levels_byte_length();
    check(
        levels >= 0 && (optional || levels == 0) && details.getRepetition_levels_byte_length() == 0,
        "A flat column has levels that it should not");
    Page.Part values = body(header, offset, levels, details.isIs_compressed());
    add(details.getEncoding(), count, levels, List.of(Page.Part.plain(offset, levels), values));
  }

  private void add(Encoding encoding, int count, int levelsSize, List<Page.Part> parts) {
    pages.add(
        new Page(
            ChunkCopier.encodingOf(encoding, format),
            count,
            optional ? levelsSize : Page.NO_LEVELS,
            parts));
  }

  /** Writers differ on whether to compress nothing at all. */
  private Page.Part body(PageHeader header, long offset, int skipped, boolean mayBeCompressed) {
    int size = header.getCompressed_page_size() - skipped;
    int expanded = header.getUncompressed_page_size() - skipped;
    if (!mayBeCompressed || chunk.getCodec() == CompressionCodecName.UNCOMPRESSED) {
      return Page.Part.plain(offset + skipped, size);
    }
    check(
        expanded <= size * Decompressor.largestExpansion(chunk.getCodec()),
        "A page claims an impossible size");
    return expanded == 0
        ? Page.Part.plain(offset, 0)
        : new Page.Part(offset + skipped, size, true, expanded);
  }
}
