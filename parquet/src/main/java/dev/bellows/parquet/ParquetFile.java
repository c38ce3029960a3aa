package dev.bellows.parquet;

import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.function.Memory;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.input.ByteWindow;
import dev.bellows.parquet.input.FileInput;
import dev.bellows.parquet.page.Decompressor;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.CorruptDeltaByteArrays;
import org.apache.parquet.ParquetReadOptions;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.jspecify.annotations.Nullable;

/** A Parquet file, with the footer of one split of it. Reading it after closing opens it again. */
public final class ParquetFile implements Closeable {
  // A file ends with [footer][footer size:32]["PAR1"].
  private static final int TAIL_SIZE = 8;
  private static final int MAGIC = 0x31524150;
  private static final int LIKELY_FOOTER_SIZE = 16 << 10;

  /** With no options, parquet-java 1.17 refuses every footer. */
  private static final ParquetMetadataConverter FOOTERS =
      new ParquetMetadataConverter(
          ParquetReadOptions.builder(new PlainParquetConfiguration()).build());

  private static final String VERIFY_PAGE_CHECKSUMS = "parquet.page.verify-checksum.enabled";

  final boolean verifyChecksums;
  private final Path path;
  private final Configuration configuration;
  private final long length;
  private final ParquetMetadata footer;
  private @Nullable FileInput input;

  private ParquetFile(
      Path path, Configuration configuration, FileInput input, ParquetMetadata footer) {
    this.path = path;
    this.configuration = configuration;
    this.input = input;
    this.footer = footer;
    length = input.length();
    verifyChecksums = configuration.getBoolean(VERIFY_PAGE_CHECKSUMS, false);
  }

  /** Opens a file, keeping the row groups whose middle byte lies in {@code start..end}. */
  public static ParquetFile open(Path path, Configuration configuration, long start, long end)
      throws IOException {
    long length = path.getFileSystem(configuration).getFileStatus(path).getLen();
    FileInput input = FileInput.open(path, configuration, length);
    try {
      return new ParquetFile(path, configuration, input, readFooter(input, start, end));
    } catch (IOException | RuntimeException | Error e) {
      input.close();
      throw e;
    }
  }

  /** Opens the file again if it has been closed. */
  FileInput input() throws IOException {
    if (input == null) {
      input = FileInput.open(path, configuration, length);
    }
    return input;
  }

  private static ParquetMetadata readFooter(FileInput input, long start, long end)
      throws IOException {
    ByteWindow window = new ByteWindow(input, 0);
    int guess = (int) Math.min(input.length(), LIKELY_FOOTER_SIZE);
    window.moveTo(input.length() - guess, input.length());
    int tail = window.take(guess) + guess - TAIL_SIZE;
    if (guess < TAIL_SIZE || Memory.readInt(window.bytes(), tail + Integer.BYTES) != MAGIC) {
      throw new IOException("The file does not end with a plain Parquet footer");
    }
    int size = Memory.readInt(window.bytes(), tail);
    window.moveTo(input.length() - TAIL_SIZE - size, input.length());
    int offset = window.take(size);
    return FOOTERS.readParquetMetadata(
        new ByteArrayInputStream(window.bytes(), offset, size),
        ParquetMetadataConverter.range(start, end));
  }

  public FileMetaData metadata() {
    return footer.getFileMetaData();
  }

  public List<BlockMetaData> rowGroups() {
    return footer.getBlocks();
  }

  ColumnDescriptor describe(ColumnRequest.Stored column) {
    return metadata().getSchema().getColumnDescription(column.path().toArray(String[]::new));
  }

  /** The chunk of a column, or null if the row group does not have exactly one. */
  public static @Nullable ColumnChunkMetaData chunk(BlockMetaData rowGroup, List<String> path) {
    ColumnPath wanted = ColumnPath.get(path.toArray(String[]::new));
    ColumnChunkMetaData found = null;
    for (ColumnChunkMetaData chunk : rowGroup.getColumns()) {
      if (chunk.getPath().equals(wanted)) {
        if (found != null) {
          return null;
        }
        found = chunk;
      }
    }
    return found;
  }

  /** Why {@link #read} cannot be called with these arguments, if the footer shows a reason. */
  public Optional<String> obstacle(List<BlockMetaData> rowGroups, List<ColumnRequest> requests) {
    if (metadata().getEncryptionType() != FileMetaData.EncryptionType.UNENCRYPTED) {
      return Optional.of("the file is encrypted");
    }
    for (BlockMetaData rowGroup : rowGroups) {
      if (rowGroup.getRowCount() < 0) {
        return Optional.of("a row group has a negative row count");
      }
      if (rowGroup.getRowIndexOffset() < 0
          && requests.stream().anyMatch(ColumnRequest.RowIndex.class::isInstance)) {
        return Optional.of("a row group's first row is not known");
      }
      for (ColumnRequest request : requests) {
        for (ColumnRequest.Stored stored :
            rowGroup.getRowCount() > 0 ? request.leaves() : List.<ColumnRequest.Stored>of()) {
          String problem =
              problemWith(
                  chunk(rowGroup, stored.path()),
                  rowGroup.getRowCount(),
                  describe(stored).getMaxRepetitionLevel() > 0);
          if (problem != null) {
            return Optional.of("column " + stored.name() + " " + problem);
          }
        }
      }
    }
    return Optional.empty();
  }

  private @Nullable String problemWith(
      @Nullable ColumnChunkMetaData chunk, long rows, boolean repeated) {
    if (chunk == null
        || (repeated ? chunk.getValueCount() < rows : chunk.getValueCount() != rows)) {
      return "does not have one value for each row";
    }
    long start = chunk.getStartingPos();
    if (start < 0 || chunk.getTotalSize() < 0 || chunk.getTotalSize() > length - start) {
      return "lies outside the file";
    }
    if (!Decompressor.supports(chunk.getCodec())) {
      return "is compressed with " + chunk.getCodec();
    }
    for (Encoding encoding : chunk.getEncodings()) {
      if (!canDecode(chunk, org.apache.parquet.format.Encoding.valueOf(encoding.name()))) {
        return "uses the encoding " + encoding;
      }
    }
    return null;
  }

  private boolean canDecode(
      ColumnChunkMetaData chunk, org.apache.parquet.format.Encoding encoding) {
    return switch (encoding) {
      // The footer lists the encodings of levels among those of values.
      case RLE, BIT_PACKED -> true;
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> true;
      // Early writers let a page's first string share a prefix with the page before.
      case DELTA_BYTE_ARRAY ->
          !CorruptDeltaByteArrays.requiresSequentialReads(
              metadata().getCreatedBy(), Encoding.DELTA_BYTE_ARRAY);
      default -> ValueDecoders.supports(chunk.getPrimitiveType().getPrimitiveTypeName(), encoding);
    };
  }

  /**
   * Returns a source whose column {@code i} answers request {@code i}, and which closes this file.
   * It throws {@link java.io.UncheckedIOException} if the file system fails, and some other
   * unchecked exception if the data is corrupt.
   */
  public ColumnSource read(List<BlockMetaData> rowGroups, List<ColumnRequest> requests)
      throws IOException {
    return new RowGroupSource(this, rowGroups, requests, null);
  }

  @Override
  public void close() throws IOException {
    FileInput open = input;
    input = null;
    if (open != null) {
      open.close();
    }
  }
}
