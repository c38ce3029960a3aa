package dev.bellows.parquet;

import dev.bellows.parquet.input.ByteWindow;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.filter2.bloomfilterlevel.BloomFilterImpl;
import org.apache.parquet.filter2.compat.FilterCompat;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.BloomFilterReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.ColumnPath;
import org.apache.parquet.internal.column.columnindex.ColumnIndex;
import org.apache.parquet.internal.column.columnindex.OffsetIndex;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexFilter;
import org.apache.parquet.internal.filter2.columnindex.ColumnIndexStore;
import org.apache.parquet.internal.filter2.columnindex.RowRanges;
import org.apache.parquet.internal.hadoop.metadata.IndexReference;
import org.jspecify.annotations.Nullable;

/** A row group's page indexes and Bloom filters, read as parquet-java's filters ask for them. */
public record Indexes(ParquetFile file, BlockMetaData rowGroup) implements ColumnIndexStore {
  /** The rows of the pages whose statistics do not rule the predicate out. */
  RowRanges candidates(FilterPredicate predicate) {
    Set<ColumnPath> paths =
        rowGroup.getColumns().stream()
            .map(ColumnChunkMetaData::getPath)
            .collect(Collectors.toSet());
    return ColumnIndexFilter.calculateRowRanges(
        FilterCompat.get(predicate), this, paths, rowGroup.getRowCount());
  }

  public boolean bloomFiltersRuleOut(FilterPredicate predicate) {
    BloomFilterReader filters =
        new BloomFilterReader(null, rowGroup) {
          @Override
          public @Nullable BloomFilter readBloomFilter(ColumnChunkMetaData chunk) {
            return chunk.getBloomFilterOffset() <= 0
                ? null
                : parse(chunk.getBloomFilterOffset(), 0, Indexes::bloomFilter);
          }
        };
    return BloomFilterImpl.canDrop(predicate, rowGroup.getColumns(), filters);
  }

  @Override
  public @Nullable ColumnIndex getColumnIndex(ColumnPath path) {
    ColumnChunkMetaData chunk = chunkOf(path);
    IndexReference place = chunk.getColumnIndexReference();
    return place == null
        ? null
        : parse(
            place.getOffset(),
            place.getLength(),
            bytes ->
                ParquetMetadataConverter.fromParquetColumnIndex(
                    chunk.getPrimitiveType(), Util.readColumnIndex(bytes)));
  }

  @Override
  public OffsetIndex getOffsetIndex(ColumnPath path) {
    IndexReference place = chunkOf(path).getOffsetIndexReference();
    OffsetIndex index =
        place == null
            ? null
            : parse(
                place.getOffset(),
                place.getLength(),
                bytes ->
                    ParquetMetadataConverter.fromParquetOffsetIndex(Util.readOffsetIndex(bytes)));
    if (index == null) {
      throw new MissingOffsetIndexException(path);
    }
    return index;
  }

  private ColumnChunkMetaData chunkOf(ColumnPath path) {
    ColumnChunkMetaData chunk = ParquetFile.chunk(rowGroup, List.of(path.toArray()));
    if (chunk == null) {
      throw new MissingOffsetIndexException(path);
    }
    return chunk;
  }

  private static @Nullable BloomFilter bloomFilter(ByteWindow bytes) throws IOException {
    BloomFilterHeader header = Util.readBloomFilterHeader(bytes);
    int size = header.getNumBytes();
    boolean known =
        header.getAlgorithm().isSetBLOCK()
            && header.getHash().isSetXXHASH()
            && header.getCompression().isSetUNCOMPRESSED();
    if (!known || size <= 0 || size > BlockSplitBloomFilter.UPPER_BOUND_BYTES) {
      return null;
    }
    int start = bytes.take(size);
    return new BlockSplitBloomFilter(Arrays.copyOfRange(bytes.bytes(), start, start + size));
  }

  private interface Parser<T> {
    @Nullable T parse(ByteWindow bytes) throws IOException;
  }

  /** As in parquet-java, an index that cannot be read is done without. */
  private <T> @Nullable T parse(long offset, int size, Parser<T> parser) {
    try {
      ByteWindow window = new ByteWindow(file.input(), Math.max(size, 1 << 10));
      window.moveTo(offset, offset + Math.max(size, 1 << 10));
      return parser.parse(window);
    } catch (IOException e) {
      return null;
    }
  }
}
