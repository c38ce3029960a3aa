package dev.bellows.parquet.page;

import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Page;
import dev.bellows.kernel.device.ValueFormat;
import dev.bellows.parquet.encoding.ByteCursor;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.input.ByteWindow;
import dev.bellows.parquet.input.FileInput;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/**
 * Sends a stored chunk to a device. Snappy and uncompressed pages go as the file has them. The host
 * expands those of other codecs, and those whose checksums it has been asked to verify.
 */
public record ChunkCopier(
    Opener file, ColumnChunkMetaData chunk, @Override ValueFormat format, boolean verifyChecksums)
    implements Chunk {
  /** Room for reading whole blocks of a checksum file, at both ends. */
  private static final int MARGIN = 2 * FileInput.LARGEST_ALIGNMENT;

  /** Gives the open file. */
  public interface Opener {
    FileInput input() throws IOException;
  }

  static Page.Encoding encodingOf(Encoding stored, ValueFormat format) {
    if (ValueDecoders.usesDictionary(stored)) {
      return Page.Encoding.IDS;
    }
    boolean runs = stored == Encoding.RLE && format.reading() == ValueFormat.Reading.BOOLEAN;
    PageReader.check(runs || stored == Encoding.PLAIN, "A page's encoding is not in the footer");
    return runs ? Page.Encoding.BOOLEAN_RUNS : Page.Encoding.PLAIN;
  }

  @Override
  public long size() {
    return goesAsStored()
        ? chunk.getTotalSize() + MARGIN
        : Math.max(0, chunk.getTotalUncompressedSize());
  }

  @Override
  public List<Page> upload(Destination destination) throws IOException {
    try {
      return goesAsStored()
          ? new StoredPages(file.input(), chunk, format).copy(destination)
          : expand(destination);
    } catch (ParquetDecodingException e) {
      throw new IOException(e);
    }
  }

  private boolean goesAsStored() {
    CompressionCodecName codec = chunk.getCodec();
    return !verifyChecksums
        && (codec == CompressionCodecName.SNAPPY || codec == CompressionCodecName.UNCOMPRESSED);
  }

  private List<Page> expand(Destination destination) throws IOException {
    Expanded expanded = new Expanded(destination);
    try (Decompressor decompressor = new Decompressor()) {
      ByteWindow window = new ByteWindow(file.input(), file.input().readAhead(1));
      PageReader reader = new PageReader(window, decompressor, verifyChecksums);
      reader.start(chunk);
      for (long row = 0; row < chunk.getValueCount(); ) {
        DataPage page = reader.pageOf(row, expanded::addDictionary);
        expanded.add(
            encodingOf(page.encoding(), format), page.rows(), page.levels(), page.values());
        row += page.rows();
      }
    }
    return expanded.pages;
  }

  /** Pages that have been sent, end to end. */
  private static final class Expanded {
    private final Destination destination;
    private final List<Page> pages = new ArrayList<>();
    private long used;

    Expanded(Destination destination) {
      this.destination = destination;
    }

    void addDictionary(DictionaryPage page) {
      try {
        add(Page.Encoding.DICTIONARY, page.entries(), null, page.values());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }

    void add(Page.Encoding encoding, int count, @Nullable ByteCursor levels, ByteCursor values)
        throws IOException {
      List<Page.Part> parts =
          levels == null ? List.of(send(values)) : List.of(send(levels), send(values));
      pages.add(
          new Page(encoding, count, levels == null ? Page.NO_LEVELS : levels.remaining(), parts));
    }

    private Page.Part send(ByteCursor bytes) throws IOException {
      Page.Part part = destination.put(used, bytes.bytes(), bytes.position(), bytes.remaining());
      used += part.size();
      return part;
    }
  }
}
