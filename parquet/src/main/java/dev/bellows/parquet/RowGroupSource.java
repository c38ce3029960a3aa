package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.parquet.input.ByteWindow;
import dev.bellows.parquet.input.FileInput;
import dev.bellows.parquet.page.Decompressor;
import dev.bellows.parquet.page.PageReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Batches over some row groups of a file. A column costs nothing until it is read. */
final class RowGroupSource implements ColumnSource {
  /** Divides the 20,000 rows at which parquet-java ends a page, so batches seldom span pages. */
  private static final int BATCH_ROWS = 4000;

  private final FileInput input;
  private final boolean verifyChecksums;
  private final Iterator<BlockMetaData> rowGroups;
  private final List<ColumnRequest> requests;
  private final Decompressor decompressor = new Decompressor();
  private final PageDecoder.Scratch scratch = new PageDecoder.Scratch();
  private final @Nullable ColumnReader[] readers;

  /** For each column, whether its reader has moved to the current row group. */
  private boolean[] started;

  private BlockMetaData rowGroup = new BlockMetaData();
  private long batchStart;
  private int batchRows;

  RowGroupSource(
      FileInput input,
      boolean verifyChecksums,
      List<BlockMetaData> rowGroups,
      List<ColumnRequest> requests) {
    this.input = input;
    this.verifyChecksums = verifyChecksums;
    this.rowGroups = rowGroups.iterator();
    this.requests = requests;
    this.readers = new ColumnReader[requests.size()];
    this.started = new boolean[requests.size()];
  }

  @Override
  public int advance() {
    batchStart += batchRows;
    while (batchStart >= rowGroup.getRowCount() && rowGroups.hasNext()) {
      rowGroup = rowGroups.next();
      batchStart = 0;
      started = new boolean[requests.size()];
    }
    batchRows = (int) Math.min(BATCH_ROWS, rowGroup.getRowCount() - batchStart);
    return batchRows;
  }

  @Override
  public Column read(int column, int @Nullable [] positions, int count) {
    if (count == 0 || !(requests.get(column) instanceof ColumnRequest.Stored request)) {
      return nulls(requests.get(column), count);
    }
    boolean dense = positions == null || positions[count - 1] == count - 1;
    try {
      return reader(column, request).read(batchStart, dense ? null : positions, count);
    } catch (IOException e) {
      throw new UncheckedIOException(failure(request), e);
    } catch (RuntimeException e) {
      throw new ParquetDecodingException(failure(request), e);
    }
  }

  private static Column nulls(ColumnRequest request, int count) {
    return count == 0
        ? Column.ofNumbers(request.type(), new long[0], null)
        : Column.allNull(request.type(), count);
  }

  private String failure(ColumnRequest.Stored request) {
    return "Cannot read column %s in the batch at row %d of a row group"
        .formatted(request.name(), batchStart);
  }

  private ColumnReader reader(int column, ColumnRequest.Stored request) {
    ColumnReader reader = readers[column];
    if (reader != null && started[column]) {
      return reader;
    }
    ColumnChunkMetaData chunk = Objects.requireNonNull(ParquetFile.chunk(rowGroup, request.name()));
    if (reader == null) {
      ByteWindow window = new ByteWindow(input, input.readAhead(requests.size()));
      PageReader pages = new PageReader(window, decompressor, verifyChecksums);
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
      input.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
