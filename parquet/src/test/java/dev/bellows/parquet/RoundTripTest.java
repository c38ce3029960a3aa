package dev.bellows.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Dictionary;
import dev.bellows.parquet.Table.Nulls;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whatever parquet-java writes comes back, for every choice of rows. */
class RoundTripTest {
  private static final List<Sample> EVERY_TYPE = List.of(Sample.values());

  private final Random random = new Random(1);
  private final Path path;

  RoundTripTest(@TempDir File folder) {
    path = new Path(new File(folder, "table.parquet").toURI());
  }

  static List<Arguments> layouts() {
    List<Arguments> layouts = new ArrayList<>();
    for (WriterVersion version : WriterVersion.values()) {
      for (Nulls nulls : Nulls.values()) {
        // No dictionary, one that overflows midway, and one that holds every value.
        for (int dictionaryBytes : new int[] {0, 3000, 1 << 20}) {
          layouts.add(Arguments.of(version, nulls, dictionaryBytes, layouts.size()));
        }
      }
    }
    return layouts;
  }

  @ParameterizedTest
  @MethodSource("layouts")
  void readsEveryLayout(WriterVersion version, Nulls nulls, int dictionaryBytes, int seed)
      throws IOException {
    random.setSeed(seed);
    Table table = new Table(EVERY_TYPE, nulls, 9001, random);
    table.write(
        path,
        writer ->
            writer
                .withWriterVersion(version)
                .withDictionaryEncoding(dictionaryBytes > 0)
                .withDictionaryPageSize(Math.max(dictionaryBytes, 64))
                .withPageRowCountLimit(new int[] {333, 1001, 4000, 8500, 127}[seed % 5]));
    verifyEverySelection(table);
  }

  @ParameterizedTest
  @EnumSource(names = {"SNAPPY", "GZIP", "ZSTD", "LZ4", "LZ4_RAW"})
  void readsEveryCodec(CompressionCodecName codec) throws IOException {
    Table table = new Table(EVERY_TYPE, Nulls.RUNS, 5000, random);
    for (WriterVersion version : WriterVersion.values()) {
      table.write(
          path,
          writer ->
              writer
                  .withWriterVersion(version)
                  .withCompressionCodec(codec)
                  .withPageRowCountLimit(200)
                  .withRowGroupRowCountLimit(4100));
      verifyEverySelection(table);
    }
  }

  @Test
  void readsHadoopLz4PagesOfSeveralBlocks() throws IOException {
    Table table = new Table(List.of(Sample.WIDE_FIXED_DECIMAL), Nulls.NONE, 20_000, random);
    table.write(path, writer -> writer.withCompressionCodec(CompressionCodecName.LZ4));
    table.verify(table.open(path, Table.HADOOP));
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 7, 8, 9, 31, 33, 129, 4001})
  void readsAwkwardSizes(int rows) throws IOException {
    Table table = new Table(EVERY_TYPE, rows % 2 == 0 ? Nulls.NONE : Nulls.HALF, rows, random);
    for (WriterVersion version : WriterVersion.values()) {
      table.write(path, writer -> writer.withWriterVersion(version));
      verifyEverySelection(table);
    }
  }

  /** Any subclass is read through its own stream, as a remote file system is. */
  public static final class OtherFileSystem extends LocalFileSystem {}

  @Test
  void readsThroughAnyFileSystem() throws IOException {
    Table table = new Table(EVERY_TYPE, Nulls.RARE, 9000, random);
    table.write(path, writer -> writer.withPageRowCountLimit(500).withRowGroupRowCountLimit(5000));
    Configuration configuration = new Configuration(Table.HADOOP);
    configuration.set("fs.file.impl", OtherFileSystem.class.getName());
    configuration.setBoolean("fs.file.impl.disable.cache", true);
    table.verify(table.open(path, configuration), this::selectAtRandom);
  }

  @Test
  void keepsOneUnchangingDictionaryForEachChunk() throws IOException {
    Table table = new Table(List.of(Sample.FIXED_STRING), Nulls.NONE, 12_000, random);
    table.write(
        path,
        writer ->
            writer
                .withWriterVersion(WriterVersion.PARQUET_2_0)
                .withPageRowCountLimit(1500)
                .withRowGroupRowCountLimit(8000));
    try (ColumnSource source = table.open(path, Table.HADOOP)) {
      Column first = source.read(0, null, source.advance());
      Dictionary dictionary = first.dictionary;
      byte[] entries = first.bytes.clone();
      assertThat(dictionary).isNotNull();
      assertThat(source.read(0, null, source.advance()).dictionary).isSameAs(dictionary);
      assertThat(source.read(0, null, source.advance()).dictionary)
          .isNotNull()
          .isNotSameAs(dictionary);
      assertThat(first.bytes).isEqualTo(entries);
    }
  }

  private void verifyEverySelection(Table table) throws IOException {
    table.verify(table.open(path, Table.HADOOP));
    for (int round = 0; round < 3; round++) {
      table.verify(table.open(path, Table.HADOOP), this::selectAtRandom);
    }
  }

  private int[] selectAtRandom(int rows) {
    IntStream all = IntStream.range(0, rows);
    return switch (random.nextInt(6)) {
      case 0 -> new int[0];
      case 1 -> new int[] {rows - 1};
      case 2 -> all.limit(random.nextInt(rows) + 1).toArray();
      case 3 -> all.filter(row -> random.nextInt(300) == 0).toArray();
      case 4 -> all.filter(row -> random.nextInt(5) == 0).toArray();
      default -> all.filter(row -> random.nextInt(20) > 0).toArray();
    };
  }
}
