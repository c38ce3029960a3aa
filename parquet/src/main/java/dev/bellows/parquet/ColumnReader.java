package dev.bellows.parquet;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.encoding.ByteStrings;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.page.DataPage;
import dev.bellows.parquet.page.DictionaryPage;
import dev.bellows.parquet.page.PageReader;
import java.io.IOException;
import java.util.Arrays;
import java.util.Objects;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Assembles one column's batches from its pages, loading only pages that hold a wanted row. */
final class ColumnReader implements BatchReader {
  private final ColumnRequest.Stored request;
  private final PageReader pages;
  private final ValueDecoders decoders;
  private final PageDecoder.Scratch scratch;
  private @Nullable ChunkDictionary dictionary;
  private @Nullable PageDecoder page;

  private final Words words;
  private final boolean[] nulls = new boolean[Batch.MAX_ROWS];
  private boolean hasNulls;

  // A column has one byte array, so the strings of a batch that spans pages are copied here.
  private final ByteStrings copies = new ByteStrings();
  private int copiedRows;

  ColumnReader(
      ColumnRequest.Stored request,
      PrimitiveType type,
      PageReader pages,
      PageDecoder.Scratch scratch) {
    this.request = request;
    this.pages = pages;
    this.decoders = new ValueDecoders(type, scratch.words);
    this.scratch = scratch;
    this.words = new Words(request, Batch.MAX_ROWS);
  }

  @Override
  public void start(BlockMetaData rowGroup) {
    pages.start(Objects.requireNonNull(ParquetFile.chunk(rowGroup, request.path())));
  }

  @Override
  public void finish() throws IOException {
    pages.finish();
    dictionary = null;
    page = null;
  }

  @Override
  public Column read(long batchStart, int @Nullable [] positions, int count) throws IOException {
    clearBatch();
    PageDecoder current;
    int done = 0;
    do {
      current = pageOf(batchStart + (positions == null ? done : positions[done]), done);
      int rowsInPage = (int) Math.min(current.endRow() - batchStart, Batch.MAX_ROWS);
      int end = countBelow(rowsInPage, positions, done, count);
      hasNulls |= current.decode(batchStart, positions, words, nulls, done, end);
      done = end;
    } while (done < count);
    return toColumn(current, count);
  }

  private void clearBatch() {
    if (hasNulls) {
      Arrays.fill(nulls, false);
      hasNulls = false;
    }
    copies.clear();
    copiedRows = 0;
  }

  private static int countBelow(int limit, int @Nullable [] positions, int from, int count) {
    if (positions == null || positions[count - 1] < limit) {
      return Math.min(limit, count);
    }
    int found = Arrays.binarySearch(positions, from, count, limit);
    return found >= 0 ? found : -found - 1;
  }

  /** Moves to the page of a row, first saving the batch's {@code done} rows if they need it. */
  private PageDecoder pageOf(long row, int done) throws IOException {
    PageDecoder previous = page;
    if (previous != null && row < previous.endRow()) {
      return previous;
    }
    boolean holdsStrings = done > 0 && request.type() == Type.BYTES;
    if (holdsStrings && previous != null && (previous.strings() == null || copiedRows > 0)) {
      copyStrings(previous, done);
    }
    DataPage data = pages.pageOf(row, this::setDictionary);
    PageDecoder next = new PageDecoder(data, decoders, dictionary, scratch);
    if (holdsStrings && previous != null && next.strings() == null) {
      copyStrings(previous, done);
    }
    page = next;
    return next;
  }

  private void setDictionary(DictionaryPage dictionaryPage) {
    if (dictionary != null) {
      throw new ParquetDecodingException("A column chunk has two dictionaries");
    }
    dictionary = new ChunkDictionary(dictionaryPage, request, decoders);
  }

  private void copyStrings(PageDecoder source, int end) {
    Dictionary strings = source.strings();
    byte[] bytes = strings == null ? source.bytes() : strings.bytes;
    long[] values = words.low;
    for (int i = copiedRows; i < end; i++) {
      if (!nulls[i]) {
        values[i] =
            copies.append(bytes, strings == null ? values[i] : strings.slices[(int) values[i]]);
      }
    }
    copiedRows = end;
  }

  private Column toColumn(PageDecoder last, int count) {
    boolean[] nullsIfAny = hasNulls ? nulls : null;
    if (copiedRows == 0) {
      return words.toColumn(request.type(), last, nullsIfAny, count);
    }
    copyStrings(last, count);
    return Column.ofSlices(copies.bytes(), words.low, nullsIfAny);
  }
}
