package dev.bellows.parquet;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.parquet.encoding.RunLengthDecoder;
import dev.bellows.parquet.encoding.ValueDecoder;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.page.DataPage;
import dev.bellows.parquet.page.PageReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Reads one leaf of a nested column, as entries: each has two levels, and maybe a value. */
final class LeafReader {
  private static final int MAX_ENTRIES = Integer.MAX_VALUE / 16;

  private final ColumnRequest.Stored request;
  private final ColumnDescriptor column;
  private final PageReader pages;
  private final ValueDecoders decoders;
  private final PageDecoder.Scratch scratch;
  private final Words words;
  private final boolean[] noNulls = new boolean[Batch.MAX_ROWS];
  private @Nullable ChunkDictionary dictionary;
  private @Nullable Cursor page;
  private long chunkEntries;
  private long nextRow;

  // Levels that have been decoded, of which those from `used` on belong to later rows.
  private final long[] pendingRepetitions = new long[Batch.MAX_ROWS];
  private final long[] pendingDefinitions = new long[Batch.MAX_ROWS];
  private int used;
  private int decoded;

  // The last rows read.
  final ColumnBuilder values;
  byte[] repetitions = new byte[Batch.MAX_ROWS];
  byte[] definitions = new byte[Batch.MAX_ROWS];
  int entries;

  /** How far a page has been read. */
  private final class Cursor {
    private final DataPage data;
    private final ValueDecoder repetitionRuns;
    private final ValueDecoder definitionRuns;
    private final PageDecoder valueDecoder;
    private int levelsRead;
    private int valuesRead;

    Cursor(DataPage data) {
      this.data = data;
      repetitionRuns =
          RunLengthDecoder.ofLevels(data.repetitions(), column.getMaxRepetitionLevel());
      definitionRuns = RunLengthDecoder.ofLevels(data.levels(), column.getMaxDefinitionLevel());
      valueDecoder =
          new PageDecoder(
              new DataPage(0, data.rows(), null, null, data.encoding(), data.values()),
              decoders,
              dictionary,
              scratch);
    }

    long nextEntry() {
      return data.firstRow() + levelsRead;
    }
  }

  LeafReader(
      ColumnRequest.Stored request,
      ColumnDescriptor column,
      PageReader pages,
      PageDecoder.Scratch scratch) {
    this.request = request;
    this.column = column;
    this.pages = pages;
    this.scratch = scratch;
    decoders = new ValueDecoders(column.getPrimitiveType(), scratch.words);
    words = new Words(request, Batch.MAX_ROWS);
    values = new ColumnBuilder(request.type());
  }

  void start(BlockMetaData rowGroup) {
    ColumnChunkMetaData chunk = Objects.requireNonNull(ParquetFile.chunk(rowGroup, request.path()));
    pages.start(chunk, column.getMaxRepetitionLevel() > 0, column.getMaxDefinitionLevel() > 0);
    chunkEntries = chunk.getValueCount();
    dictionary = null;
    page = null;
    nextRow = 0;
    used = 0;
    decoded = 0;
  }

  void finish() throws IOException {
    pages.finish();
  }

  void read(long firstRow, int rows) throws IOException {
    pass(firstRow - nextRow, false);
    entries = 0;
    values.clear();
    pass(rows, true);
    nextRow = firstRow + rows;
  }

  private void pass(long rows, boolean keep) throws IOException {
    long left = rows;
    boolean repeats = column.getMaxRepetitionLevel() > 0;
    while ((left > 0 || (repeats && rows > 0)) && (used < decoded || decodeLevels())) {
      int end = used;
      for (; end < decoded && (left > 0 || pendingRepetitions[end] != 0); end++) {
        left -= pendingRepetitions[end] == 0 ? 1 : 0;
      }
      take(end, keep);
      if (end < decoded) {
        break;
      }
    }
    if (left > 0) {
      throw new ParquetDecodingException("A column has fewer rows than its row group");
    }
  }

  /** False at the chunk's end. */
  private boolean decodeLevels() throws IOException {
    Cursor current = page;
    if (current == null || current.levelsRead == current.data.rows()) {
      long next = current == null ? 0 : current.nextEntry();
      if (next >= chunkEntries) {
        return false;
      }
      current =
          new Cursor(
              pages.pageOf(
                  next, found -> dictionary = new ChunkDictionary(found, request, decoders)));
      page = current;
    }
    used = 0;
    decoded = Math.min(Batch.MAX_ROWS, current.data.rows() - current.levelsRead);
    current.repetitionRuns.read(current.levelsRead, pendingRepetitions, 0, decoded);
    current.definitionRuns.read(current.levelsRead, pendingDefinitions, 0, decoded);
    current.levelsRead += decoded;
    return true;
  }

  private void take(int end, boolean keep) {
    Cursor current = Objects.requireNonNull(page);
    int count = 0;
    for (int i = used; i < end; i++) {
      count += pendingDefinitions[i] == column.getMaxDefinitionLevel() ? 1 : 0;
    }
    if (keep) {
      keepLevels(end);
      keepValues(current, count);
    }
    current.valuesRead += count;
    used = end;
  }

  private void keepLevels(int end) {
    if (entries + end - used > repetitions.length) {
      if (entries > MAX_ENTRIES) {
        throw new TooLargeException();
      }
      repetitions = Arrays.copyOf(repetitions, 2 * repetitions.length);
      definitions = Arrays.copyOf(definitions, repetitions.length);
    }
    for (int i = used; i < end; i++, entries++) {
      repetitions[entries] = (byte) pendingRepetitions[i];
      definitions[entries] = (byte) pendingDefinitions[i];
    }
  }

  private void keepValues(Cursor current, int count) {
    if (count > 0) {
      current.valueDecoder.decode(current.valuesRead, null, words, noNulls, 0, count);
      values.append(words.toColumn(request.type(), current.valueDecoder, null, count), count);
    }
  }
}
