package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.input.ByteWindow;
import dev.bellows.parquet.input.FileInput;
import dev.bellows.parquet.page.Decompressor;
import dev.bellows.parquet.page.PageReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Batches over some row groups of a file. A column costs nothing until it is read. */
final class RowGroupSource implements ColumnSource {
  /** Divides the 20,000 rows at which parquet-java ends a page, so batches seldom span pages. */
  private static final int BATCH_ROWS = 4000;

  private static final long[] NO_WORDS = {};

  private final ParquetFile file;
  private final FileInput input;
  private final Iterator<BlockMetaData> rowGroups;
  private final List<ColumnRequest> requests;
  private final Decompressor decompressor = new Decompressor();
  private final PageDecoder.Scratch scratch = new PageDecoder.Scratch();
  private final @Nullable ColumnReader[] readers;
  private final Map<Type, Column> nullColumns = new EnumMap<>(Type.class);

  /** For each column, whether its reader has moved to the current row group. */
  private final boolean[] started;

  private BlockMetaData rowGroup = new BlockMetaData();
  private long batchStart;
  private int batchRows;

  RowGroupSource(ParquetFile file, List<BlockMetaData> rowGroups, List<ColumnRequest> requests)
      throws IOException {
    this.file = file;
    this.input = file.input();
    this.rowGroups = rowGroups.iterator();
    this.requests = requests;
    this.readers = new ColumnReader[requests.size()];
    this.started = new boolean[requests.size()];
  }

  @Override
  public int advance() {
    batchStart += batchRows;
    if (batchStart == rowGroup.getRowCount()) {
      finishChunks();
    }
    while (batchStart == rowGroup.getRowCount() && rowGroups.hasNext()) {
      rowGroup = rowGroups.next();
      batchStart = 0;
    }
    batchRows = (int) Math.min(BATCH_ROWS, rowGroup.getRowCount() - batchStart);
    return batchRows;
  }

  private void finishChunks() {
    for (int column = 0; column < readers.length; column++) {
      ColumnReader reader = readers[column];
      if (reader != null && started[column]) {
        started[column] = false;
        try {
          reader.finish();
        } catch (IOException | RuntimeException e) {
          throw failure(column, e);
        }
      }
    }
  }

  @Override
  public Column read(int column, int @Nullable [] positions, int count) {
    ColumnRequest request = requests.get(column);
    if (count == 0) {
      return Column.ofNumbers(request.type(), NO_WORDS, null);
    }
    if (!(request instanceof ColumnRequest.Stored stored)) {
      return nullColumns.computeIfAbsent(request.type(), type -> Column.allNull(type, BATCH_ROWS));
    }
    boolean dense = positions == null || positions[count - 1] == count - 1;
    try {
      return reader(column, stored).read(batchStart, dense ? null : positions, count);
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
  }

  private RuntimeException failure(int column, Exception cause) {
    String message =
        "Cannot read column %s near row %d of the row group at byte %d"
            .formatted(requests.get(column).name(), batchStart, rowGroup.getStartingPos());
    return cause instanceof IOException io
        ? new UncheckedIOException(message, io)
        : new ParquetDecodingException(message, cause);
  }

  private ColumnReader reader(int column, ColumnRequest.Stored request) {
    ColumnReader reader = readers[column];
    if (reader != null && started[column]) {
      return reader;
    }
    ColumnChunkMetaData chunk = Objects.requireNonNull(ParquetFile.chunk(rowGroup, request.name()));
    if (reader == null) {
      ByteWindow window = new ByteWindow(input, input.readAhead(requests.size()));
      PageReader pages = new PageReader(window, decompressor, file.verifyChecksums);
      reader = new ColumnReader(request, chunk.getPrimitiveType(), pages, scratch);
      readers[column] = reader;
    }
    reader.start(chunk);
    started[column] = true;
    return reader;
  }

  @Override
  public void close() {
    try (decompressor) {
      file.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
