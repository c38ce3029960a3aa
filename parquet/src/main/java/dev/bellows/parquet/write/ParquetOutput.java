package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.parquet.Shape;
import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.hadoop.CodecFactory;
import org.apache.parquet.hadoop.ColumnChunkPageWriteStore;
import org.apache.parquet.hadoop.ParquetFileWriter;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.hadoop.util.HadoopOutputFile;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/**
 * Writes batches to a file. parquet-java writes the headers, indexes and footer around our pages.
 */
public final class ParquetOutput implements Closeable {
  private static final AtomicInteger OPEN_FILES = new AtomicInteger();

  private final MessageType schema;
  private final Map<String, String> metadata;
  private final WriteOptions options;
  private final List<Shredder> columns;
  private final CodecFactory codecs;
  private final ParquetFileWriter file;
  private final BatchBuffer buffer = new BatchBuffer();
  private final Output page = new Output();
  private @Nullable ColumnChunkPageWriteStore pages;
  private List<ChunkWriter> chunks = List.of();
  private long rows;
  private boolean closed;

  /** Each shape's leaves are numbers among the schema's columns. */
  public ParquetOutput(
      Path path,
      Configuration configuration,
      MessageType schema,
      List<Shape<Integer>> shapes,
      Map<String, String> metadata,
      WriteOptions options)
      throws IOException {
    this.schema = schema;
    this.metadata = metadata;
    this.options = options;
    List<ColumnDescriptor> leaves = schema.getColumns();
    columns = shapes.stream().map(shape -> new Shredder(shape, 0, leaves)).toList();
    codecs = new CodecFactory(configuration, options.pageSize());
    file =
        new ParquetFileWriter(
            HadoopOutputFile.fromPath(path, configuration),
            schema,
            ParquetFileWriter.Mode.CREATE,
            options.rowGroupSize(),
            ParquetWriter.MAX_PADDING_SIZE_DEFAULT,
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            ParquetProperties.DEFAULT_STATISTICS_TRUNCATE_LENGTH,
            true);
    file.start();
    OPEN_FILES.incrementAndGet();
  }

  /** Writes some rows of the batch's first columns. */
  public void write(Batch batch, int from, int to) throws IOException {
    for (int done = from; done < to; ) {
      int count = (int) Math.min(to - done, options.pageRows() - rows % options.pageRows());
      append(buffer.range(batch, done, count).head(count));
      done += count;
    }
  }

  private void append(Batch batch) throws IOException {
    if (pages == null) {
      startRowGroup();
    }
    for (int i = 0; i < columns.size(); i++) {
      columns.get(i).write(batch.columns[i], batch.rows, chunks);
    }
    rows += batch.rows;
    long buffered = 0;
    for (ChunkWriter chunk : chunks) {
      if (rows % options.pageRows() == 0 || chunk.isPageFull()) {
        chunk.endPage(page);
      }
      buffered += chunk.bufferedBytes();
    }
    // The files that are open together share a part of the heap.
    if (buffered
        >= Math.min(
            file.getNextRowGroupSize(), Runtime.getRuntime().maxMemory() / 4 / OPEN_FILES.get())) {
      endRowGroup();
    }
  }

  private void startRowGroup() {
    ColumnChunkPageWriteStore store =
        new ColumnChunkPageWriteStore(
            options.codec() == CompressionCodecName.SNAPPY
                ? new SnappyPages()
                : codecs.getCompressor(options.codec()),
            schema,
            HeapByteBufferAllocator.getInstance(),
            ParquetProperties.DEFAULT_COLUMN_INDEX_TRUNCATE_LENGTH,
            true);
    chunks =
        schema.getColumns().stream()
            .map(column -> new ChunkWriter(column, store.getPageWriter(column), options))
            .toList();
    pages = store;
  }

  private void endRowGroup() throws IOException {
    try (ColumnChunkPageWriteStore store = pages) {
      pages = null;
      if (store != null) {
        for (ChunkWriter chunk : chunks) {
          chunk.end(page);
        }
        file.startBlock(rows);
        store.flushToFileWriter(file);
        file.endBlock();
      }
    }
    chunks = List.of();
    rows = 0;
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    try (file) {
      endRowGroup();
      file.end(metadata);
    } finally {
      OPEN_FILES.decrementAndGet();
      codecs.release();
    }
  }
}
