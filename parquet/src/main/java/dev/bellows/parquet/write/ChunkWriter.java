package dev.bellows.parquet.write;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.function.Memory;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageWriter;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/**
 * Encodes one column of one row group. As in parquet-java, it gives its dictionary up if that does
 * not shrink the first page, or grows too large.
 */
final class ChunkWriter {
  private final ColumnDescriptor column;
  private final PageWriter pages;
  private final WriteOptions options;
  private final PlainEncoder encoder;
  private final boolean holdsBits;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private @Nullable Interner dictionary;
  private boolean interning;
  private long dictionaryBytes;

  /** How many of the dictionary's entries the pages written so far may use. */
  private int entriesUsed;

  // The page being filled. Its values are ids or booleans, or else plain bytes.
  private final Runs repetitions = new Runs();
  private final Runs definitions = new Runs();
  private final Runs ids = new Runs();
  private final Output plain = new Output();
  private Statistics<?> statistics;
  private long plainBytes;
  private int entries;
  private int rows;

  ChunkWriter(ColumnDescriptor column, PageWriter pages, WriteOptions options) {
    this.column = column;
    this.pages = pages;
    this.options = options;
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    encoder = new PlainEncoder(column.getPrimitiveType());
    holdsBits = type == PrimitiveTypeName.BOOLEAN;
    interning =
        options.interners() != null && !holdsBits && type != PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
    statistics = Statistics.createStats(column.getPrimitiveType());
  }

  /** Appends whole rows. Entries that are absent stand for rows that each have a value. */
  void append(int rowCount, @Nullable Entries levels, Column values, int count) {
    int added = levels == null ? rowCount : levels.count();
    if (column.getMaxRepetitionLevel() > 0) {
      repetitions.add(Objects.requireNonNull(levels).repetitions(), added);
    }
    if (levels != null && column.getMaxDefinitionLevel() > 0) {
      definitions.add(levels.definitions(), added);
    } else if (column.getMaxDefinitionLevel() > 0) {
      definitions.repeat(column.getMaxDefinitionLevel(), added);
    }
    rows += rowCount;
    entries += added;
    statistics.incrementNumNulls((long) added - count);
    plainBytes += encoder.size(values, count);
    for (int from = 0; from < count; from += Batch.MAX_ROWS) {
      int length = Math.min(Batch.MAX_ROWS, count - from);
      appendValues(buffer.range(values, from, length), length);
    }
  }

  private void appendValues(Column values, int count) {
    int[] numbers = buffer.positions(count);
    if (interning) {
      intern(values, count, numbers);
      return;
    } else if (holdsBits) {
      for (int i = 0; i < count; i++) {
        numbers[i] = (int) values.values[i];
      }
      ids.add(numbers, count);
    } else {
      encoder.write(values, 0, count, plain);
    }
    encoder.cover(values, count, statistics);
  }

  private void intern(Column values, int count, int[] numbers) {
    if (dictionary == null) {
      dictionary = Objects.requireNonNull(options.interners()).apply(values.type);
    }
    int before = dictionary.entries().rows;
    dictionary.intern(values, count, numbers);
    ids.add(numbers, count);
    Batch known = dictionary.entries();
    dictionaryBytes +=
        encoder.size(
            new ColumnBuffer().range(known.columns[0], before, known.rows - before),
            known.rows - before);
    if (dictionaryBytes > options.dictionarySize()) {
      abandon(known.columns[0]);
    }
  }

  /** Turns the page's ids into plain values. */
  private void abandon(Column known) {
    interning = false;
    Column values = new ColumnBuffer().gather(known, ids.numbers, ids.count);
    encoder.write(values, 0, ids.count, plain);
    encoder.cover(values, ids.count, statistics);
    ids.count = 0;
    dictionary = entriesUsed == 0 ? null : dictionary;
  }

  boolean isPageFull() {
    return plainBytes + entries / 4 >= options.pageSize();
  }

  long bufferedBytes() {
    return pages.getMemSize() + plainBytes + (dictionary == null ? 0 : dictionaryBytes);
  }

  @SuppressWarnings("deprecation") // Pages of version 1 name these encodings.
  void endPage(Output page) throws IOException {
    if (rows == 0) {
      return;
    }
    page.size = 0;
    writeLevels(repetitions, column.getMaxRepetitionLevel(), page);
    writeLevels(definitions, column.getMaxDefinitionLevel(), page);
    boolean usesIds =
        interning && ids.count > 0 && writeIds(Objects.requireNonNull(dictionary).entries(), page);
    if (holdsBits) {
      ids.drainBits(page);
    }
    page.put(plain.bytes, 0, plain.size);
    pages.writePage(
        page.view(),
        entries,
        rows,
        statistics,
        column.getMaxRepetitionLevel() == 0 ? Encoding.BIT_PACKED : Encoding.RLE,
        column.getMaxDefinitionLevel() == 0 ? Encoding.BIT_PACKED : Encoding.RLE,
        usesIds ? Encoding.PLAIN_DICTIONARY : Encoding.PLAIN);
    statistics = Statistics.createStats(column.getPrimitiveType());
    plain.size = 0;
    plainBytes = 0;
    entries = 0;
    rows = 0;
  }

  private static void writeLevels(Runs levels, int maximum, Output page) {
    if (maximum > 0) {
      int start = page.size;
      page.put(0, Integer.BYTES);
      levels.drain(BytesUtils.getWidthFromMaxInt(maximum), page);
      Memory.writeInt(page.bytes, start, page.size - start - Integer.BYTES);
    }
  }

  /** False if it gave the dictionary up instead. */
  private boolean writeIds(Batch known, Output page) {
    int width = BytesUtils.getWidthFromMaxInt(known.rows - 1);
    int start = page.size;
    int count = ids.count;
    page.put(width, 1);
    ids.drain(width, page);
    if (entriesUsed == 0 && page.size - start + dictionaryBytes >= plainBytes) {
      page.size = start;
      ids.count = count;
      abandon(known.columns[0]);
      return false;
    }
    entriesUsed = known.rows;
    coverIds(known, count);
    return true;
  }

  private void coverIds(Batch known, int count) {
    boolean[] seen = new boolean[known.rows];
    for (int i = 0; i < count; i++) {
      seen[ids.numbers[i]] = true;
    }
    int[] distinct = IntStream.range(0, known.rows).filter(id -> seen[id]).toArray();
    encoder.cover(
        new ColumnBuffer().gather(known.columns[0], distinct, distinct.length),
        distinct.length,
        statistics);
  }

  @SuppressWarnings("deprecation")
  void end(Output page) throws IOException {
    endPage(page);
    if (entriesUsed > 0) {
      page.size = 0;
      encoder.write(Objects.requireNonNull(dictionary).entries().columns[0], 0, entriesUsed, page);
      pages.writeDictionaryPage(
          new DictionaryPage(
              BytesInput.from(Arrays.copyOf(page.bytes, page.size)),
              entriesUsed,
              Encoding.PLAIN_DICTIONARY));
    }
  }
}
