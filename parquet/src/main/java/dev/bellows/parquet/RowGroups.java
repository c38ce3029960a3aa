package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.ValueFormat;
import dev.bellows.parquet.encoding.ValueDecoders;
import dev.bellows.parquet.page.ChunkCopier;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.filter2.predicate.FilterPredicate;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/**
 * Some columns of some of a file's row groups, to which {@link ParquetFile#obstacle} has no
 * objection.
 *
 * @param pageFilter rows may be left out if their page index shows that they fail it
 */
public record RowGroups(
    ParquetFile file,
    List<BlockMetaData> groups,
    List<ColumnRequest> requests,
    @Nullable FilterPredicate pageFilter) {
  /** The footer lists the encodings of levels among those of values. */
  @SuppressWarnings("deprecation")
  private static final Set<Encoding> DEVICE_ENCODINGS =
      Set.of(
          Encoding.PLAIN,
          Encoding.PLAIN_DICTIONARY,
          Encoding.RLE_DICTIONARY,
          Encoding.RLE,
          Encoding.BIT_PACKED);

  /** For the CPU. See {@link ParquetFile#read}. */
  public ColumnSource read() throws IOException {
    return new RowGroupSource(file, groups, requests, pageFilter);
  }

  /** Each row group that has rows, by itself. */
  public List<RowGroups> each() {
    return groups.stream()
        .filter(group -> group.getRowCount() > 0)
        .map(group -> new RowGroups(file, List.of(group), requests, pageFilter))
        .toList();
  }

  public long rows() {
    return groups.stream().mapToLong(BlockMetaData::getRowCount).sum();
  }

  public long storedBytes() {
    return chunksOf(request -> true).mapToLong(ColumnChunkMetaData::getTotalSize).sum();
  }

  /** About what the columns take in memory. */
  public long decodedBytes() {
    return 8 * rows() * requests.size()
        + chunksOf(request -> request.type() == Type.BYTES)
            .mapToLong(ColumnChunkMetaData::getTotalUncompressedSize)
            .sum();
  }

  public boolean suitsDevice() {
    return requests.stream()
            .allMatch(
                request ->
                    request instanceof ColumnRequest.Missing
                        || (request instanceof ColumnRequest.Stored stored
                            && stored.adjustment() == null))
        && chunksOf(request -> true)
            .allMatch(chunk -> DEVICE_ENCODINGS.containsAll(chunk.getEncodings()));
  }

  /** One column's chunks, for a device. The caller closes the file once they are uploaded. */
  public List<Chunk> chunks(int column) {
    ColumnRequest request = requests.get(column);
    if (!(request instanceof ColumnRequest.Stored stored)) {
      return List.of(ConstantChunk.of(Column.allNull(request.type(), 1), Math.toIntExact(rows())));
    }
    return groups.stream()
        .map(group -> Objects.requireNonNull(ParquetFile.chunk(group, stored.path())))
        .<Chunk>map(
            chunk ->
                new ChunkCopier(
                    file::input,
                    chunk,
                    formatOf(chunk.getPrimitiveType(), stored),
                    file.verifyChecksums))
        .toList();
  }

  private Stream<ColumnChunkMetaData> chunksOf(Predicate<ColumnRequest> wanted) {
    return requests.stream()
        .filter(wanted)
        .flatMap(request -> request.leaves().stream())
        .flatMap(
            request ->
                groups.stream()
                    .flatMap(group -> Stream.ofNullable(ParquetFile.chunk(group, request.path()))));
  }

  private static ValueFormat formatOf(PrimitiveType type, ColumnRequest.Stored request) {
    int width = ValueDecoders.widthOf(type);
    ValueFormat.Reading unconverted =
        switch (type.getPrimitiveTypeName()) {
          case BOOLEAN -> ValueFormat.Reading.BOOLEAN;
          case INT32, INT64, FLOAT, DOUBLE -> ValueFormat.Reading.SIGNED;
          case INT96, BINARY, FIXED_LEN_BYTE_ARRAY -> ValueFormat.Reading.BYTES;
        };
    int digits = request.type() == Type.WIDE_DECIMAL ? request.precision() : 0;
    return switch (request.conversion()) {
      case NONE -> new ValueFormat(unconverted, width, Byte.SIZE * width);
      case TO_BYTE -> new ValueFormat(unconverted, width, Byte.SIZE);
      case TO_SHORT -> new ValueFormat(unconverted, width, Short.SIZE);
      case TO_INT -> new ValueFormat(unconverted, width, Integer.SIZE);
      case FROM_UNSIGNED_INT -> new ValueFormat(ValueFormat.Reading.UNSIGNED, width, 0);
      case FROM_FLOAT -> new ValueFormat(ValueFormat.Reading.FLOAT, width, 0);
      case MILLIS_TO_MICROS -> new ValueFormat(ValueFormat.Reading.MILLIS, width, 0);
      case INT96_TO_MICROS -> new ValueFormat(ValueFormat.Reading.INT96, width, 0);
      case FROM_BINARY_DECIMAL -> new ValueFormat(ValueFormat.Reading.DECIMAL, width, digits);
    };
  }
}
