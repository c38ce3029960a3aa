package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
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
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Batches over some row groups of a file. A column costs nothing until it is read. */
final class RowGroupSource implements ColumnSource {
  /** Divides the 20,000 rows at which parquet-java ends a page, so batches seldom span pages. */
  private static final int BATCH_ROWS = 4000;

  /** What a batch's nested values and long strings should take, going by the footer. */
  private static final long BATCH_BYTES = 16 << 20;

  /** An element is held as levels, a word and a place, and then packed. */
  private static final int BYTES_FOR_AN_ENTRY = 32;

  private static final long[] NO_WORDS = {};

  private final ParquetFile file;
  private final FileInput input;
  private final Iterator<BlockMetaData> rowGroups;
  private final List<ColumnRequest> requests;
  private final @Nullable FilterPredicate pageFilter;
  private final Decompressor decompressor = new Decompressor();
  private final PageDecoder.Scratch scratch = new PageDecoder.Scratch();
  private final @Nullable BatchReader[] readers;
  private final Map<Type, Column> nullColumns = new EnumMap<>(Type.class);
  private final ColumnBuffer rowIndexes = new ColumnBuffer();

  /** For each column, whether its reader has moved to the current row group. */
  private final boolean[] started;

  private BlockMetaData rowGroup = new BlockMetaData();
  private RowRanges candidates = RowRanges.EMPTY;
  private int maxRows;
  private long batchStart;
  private int batchRows;

  RowGroupSource(
      ParquetFile file,
      List<BlockMetaData> rowGroups,
      List<ColumnRequest> requests,
      @Nullable FilterPredicate pageFilter)
      throws IOException {
    this.file = file;
    this.input = file.input();
    this.rowGroups = rowGroups.iterator();
    this.requests = requests;
    this.pageFilter = pageFilter;
    this.readers = new BatchReader[requests.size()];
    this.started = new boolean[requests.size()];
  }

  @Override
  public int advance() {
    do {
      batchStart += batchRows;
      if (batchStart == rowGroup.getRowCount()) {
        finishChunks();
      }
      while (batchStart == rowGroup.getRowCount() && rowGroups.hasNext()) {
        start(rowGroups.next());
      }
      batchRows = (int) Math.min(maxRows, rowGroup.getRowCount() - batchStart);
    } while (batchRows > 0 && !candidates.isOverlapping(batchStart, batchStart + batchRows - 1));
    return batchRows;
  }

  private void start(BlockMetaData next) {
    rowGroup = next;
    batchStart = 0;
    if (next.getRowCount() > 0) {
      candidates =
          pageFilter == null
              ? RowRanges.createSingle(next.getRowCount())
              : new Indexes(file, next).candidates(pageFilter);
      maxRows =
          (int)
              Math.max(
                  1,
                  Math.min(
                      BATCH_ROWS, BATCH_BYTES / (1 + largestColumnBytes() / next.getRowCount())));
    }
  }

  private double largestColumnBytes() {
    double largest = 0;
    for (ColumnRequest request : requests) {
      double bytes = 0;
      for (ColumnRequest.Stored leaf :
          request.type() == Type.BYTES ? request.leaves() : List.<ColumnRequest.Stored>of()) {
        ColumnChunkMetaData chunk =
            Objects.requireNonNull(ParquetFile.chunk(rowGroup, leaf.path()));
        bytes +=
            chunk.getTotalUncompressedSize() + (double) BYTES_FOR_AN_ENTRY * chunk.getValueCount();
      }
      largest = Math.max(largest, bytes);
    }
    return largest;
  }

  private void finishChunks() {
    for (int column = 0; column < readers.length; column++) {
      BatchReader reader = readers[column];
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
    } else if (request instanceof ColumnRequest.Missing) {
      return nullColumns.computeIfAbsent(request.type(), type -> Column.allNull(type, BATCH_ROWS));
    } else if (request instanceof ColumnRequest.RowIndex) {
      return rowIndexes(positions, count);
    }
    boolean dense = positions == null || positions[count - 1] == count - 1;
    try {
      return reader(column).read(batchStart, dense ? null : positions, count);
    } catch (IOException | RuntimeException e) {
      throw failure(column, e);
    }
  }

  private Column rowIndexes(int @Nullable [] positions, int count) {
    long[] words = rowIndexes.values(count);
    for (int i = 0; i < count; i++) {
      words[i] = rowGroup.getRowIndexOffset() + batchStart + (positions == null ? i : positions[i]);
    }
    return Column.ofNumbers(Type.INT64, words, null);
  }

  private RuntimeException failure(int column, Exception cause) {
    String message =
        "Cannot read column %s near row %d of the row group at byte %d"
            .formatted(requests.get(column).name(), batchStart, rowGroup.getStartingPos());
    return cause instanceof IOException io
        ? new UncheckedIOException(message, io)
        : new ParquetDecodingException(message, cause);
  }

  private BatchReader reader(int column) {
    BatchReader reader = readers[column];
    if (reader == null) {
      reader =
          requests.get(column) instanceof ColumnRequest.Nested nested
              ? new NestedReader(
                  nested.shape(),
                  leaf -> new LeafReader(leaf, file.describe(leaf), newPageReader(), scratch))
              : newFlatReader((ColumnRequest.Stored) requests.get(column));
      readers[column] = reader;
    }
    if (!started[column]) {
      reader.start(rowGroup);
      started[column] = true;
    }
    return reader;
  }

  private BatchReader newFlatReader(ColumnRequest.Stored request) {
    return new ColumnReader(
        request, file.describe(request).getPrimitiveType(), newPageReader(), scratch);
  }

  private PageReader newPageReader() {
    return new PageReader(
        new ByteWindow(input, input.readAhead(requests.size())),
        decompressor,
        file.verifyChecksums);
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
