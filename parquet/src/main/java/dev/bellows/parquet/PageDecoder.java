package dev.bellows.parquet;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.parquet.encoding.ValueDecoder;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.page.DataPage;
import org.apache.parquet.io.ParquetDecodingException;
import org.jspecify.annotations.Nullable;

/** Decodes rows of one data page, moving only forward. */
final class PageDecoder {
  /** Working space that a file's columns share, as they are read one at a time. */
  static final class Scratch {
    final long[] words = new long[Batch.MAX_ROWS];
    final int[] indexes = new int[Batch.MAX_ROWS];
  }

  private final DataPage page;
  private final ValueDecoders decoders;
  private final @Nullable ChunkDictionary dictionary;
  private final @Nullable DefinitionLevels levels;
  private final int[] valueIndexes;

  /** Made on first use, because a page of nulls may store nothing, not even a header. */
  private @Nullable ValueDecoder values;

  PageDecoder(
      DataPage page,
      ValueDecoders decoders,
      @Nullable ChunkDictionary dictionary,
      Scratch scratch) {
    boolean holdsIds = ValueDecoders.usesDictionary(page.encoding());
    if (holdsIds && dictionary == null) {
      throw new ParquetDecodingException("A page holds ids, but its chunk has no dictionary");
    }
    this.page = page;
    this.decoders = decoders;
    this.dictionary = holdsIds ? dictionary : null;
    this.levels = DefinitionLevels.of(page);
    this.valueIndexes = scratch.indexes;
  }

  /** The row of the row group that follows this page. */
  long endRow() {
    return page.firstRow() + page.rows();
  }

  /** What the page's ids stand for, if it decodes to ids. */
  @Nullable Dictionary strings() {
    return dictionary == null ? null : dictionary.strings;
  }

  /** What the slices last decoded point into. */
  byte[] bytes() {
    return values == null ? page.values().bytes() : values.bytes();
  }

  /**
   * Sets {@code out[i]} to the row group's row {@code batchStart + positions[i]}, or {@code
   * batchStart + i} without positions, for {@code from <= i < to}.
   *
   * @param nulls all false on entry
   * @return whether any of the rows is null
   */
  boolean decode(
      long batchStart, int @Nullable [] positions, Words out, boolean[] nulls, int from, int to) {
    int shift = (int) (batchStart - page.firstRow());
    if (levels == null) {
      decodeValues(positions, shift, out, from, to);
      return false;
    }
    int valuesEnd;
    if (positions == null) {
      int firstValue = levels.skipTo(from + shift);
      valuesEnd = from + levels.read(nulls, from, to);
      decodeValues(null, firstValue - from, out, from, valuesEnd);
    } else {
      levels.skipTo(positions[from] + shift);
      valuesEnd = from + levels.select(positions, nulls, valueIndexes, from, to);
      decodeValues(valueIndexes, 0, out, from, valuesEnd);
    }
    if (valuesEnd < to) {
      out.spread(nulls, from, valuesEnd, to);
    }
    return valuesEnd < to;
  }

  private void decodeValues(int @Nullable [] indexes, int shift, Words out, int from, int to) {
    if (from == to) {
      return;
    }
    if (values == null) {
      values =
          dictionary == null
              ? decoders.create(page.encoding(), page.values())
              : dictionary.decoder(page.values());
    }
    if (indexes == null) {
      values.read(shift, out.low, from, to);
    } else {
      values.gather(indexes, shift, out.low, from, to);
    }
    if (dictionary == null) {
      out.convert(from, to, values.bytes());
    } else {
      dictionary.finish(out, from, to);
    }
  }
}
