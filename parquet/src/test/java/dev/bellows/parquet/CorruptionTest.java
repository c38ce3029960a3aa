package dev.bellows.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.Table.Nulls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.ParquetDecodingException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Damage ends in an exception, or in columns that are still safe to use. */
class CorruptionTest {
  private final Random random = new Random(2);
  private final Path file;
  private final Path checksums;
  private final org.apache.hadoop.fs.Path path;

  CorruptionTest(@TempDir Path folder) {
    file = folder.resolve("table.parquet");
    checksums = folder.resolve(".table.parquet.crc");
    path = new org.apache.hadoop.fs.Path(file.toUri());
  }

  @ParameterizedTest
  @EnumSource(names = {"UNCOMPRESSED", "SNAPPY", "GZIP", "ZSTD", "LZ4", "LZ4_RAW"})
  void survivesMutations(CompressionCodecName codec) throws IOException {
    Table table = new Table(List.of(Sample.values()), Nulls.HALF, 400, random);
    for (WriterVersion version : WriterVersion.values()) {
      table.write(
          path,
          writer ->
              writer
                  .withWriterVersion(version)
                  .withCompressionCodec(codec)
                  .withDictionaryPageSize(200)
                  .withPageRowCountLimit(100));
      Files.delete(checksums);
      byte[] original = Files.readAllBytes(file);
      int failures = 0;
      for (int round = 0; round < 150; round++) {
        Files.write(file, mutate(original));
        failures += readsSafely(table) ? 0 : 1;
      }
      assertThat(failures).isBetween(10, 149);
    }
  }

  private byte[] mutate(byte[] original) {
    byte[] bytes = original.clone();
    int at = random.nextInt(bytes.length - 4);
    switch (random.nextInt(3)) {
      case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
      case 1 -> bytes[at] = (byte) random.nextInt();
      default -> Arrays.fill(bytes, at, at + 4, (byte) 0xFF);
    }
    return bytes;
  }

  /** False if reading throws. An error, such as running out of memory, fails the test. */
  private boolean readsSafely(Table table) {
    try (ColumnSource source = table.open(path, Table.HADOOP)) {
      for (int rows = source.advance(); rows > 0; rows = source.advance()) {
        for (int column = 0; column < Sample.values().length; column++) {
          assertUsable(source.read(column, null, rows), rows);
        }
      }
      return true;
    } catch (IOException | RuntimeException e) {
      return false;
    }
  }

  private static void assertUsable(Column column, int rows) {
    try {
      for (int row = 0; row < rows; row++) {
        Table.valueOf(column, row);
      }
    } catch (IndexOutOfBoundsException e) {
      throw new AssertionError("An id or a slice points outside its array", e);
    }
  }

  @Test
  void refusesTruncatedFiles() throws IOException {
    Table table = writeLongs();
    Files.delete(checksums);
    byte[] bytes = Files.readAllBytes(file);
    for (int length : new int[] {0, 3, 4, 8, 12, bytes.length / 2, bytes.length - 1}) {
      Files.write(file, Arrays.copyOf(bytes, length));
      assertThatThrownBy(() -> table.open(path, Table.HADOOP)).isInstanceOf(IOException.class);
    }
  }

  @Test
  void refusesAFileThatLostItsMiddle() throws IOException {
    Table table = writeLongs();
    Files.delete(checksums);
    byte[] bytes = Files.readAllBytes(file);
    Files.write(file, Arrays.copyOfRange(bytes, bytes.length / 2, bytes.length));
    assertThatThrownBy(() -> table.open(path, Table.HADOOP)).hasMessageContaining("outside");
  }

  @Test
  void checksHadoopChecksums() throws IOException {
    Table table = writeLongs();
    damageFirstPage();
    assertThatThrownBy(() -> table.verify(table.open(path, Table.HADOOP)))
        .hasRootCauseInstanceOf(ChecksumException.class);
  }

  @Test
  void ignoresAChecksumFileThatHadoopIgnores() throws IOException {
    Table table = writeLongs();
    Files.writeString(checksums, "not checksums");
    table.verify(table.open(path, Table.HADOOP));
  }

  @Test
  void checksPageChecksumsOnRequest() throws IOException {
    Table table = writeLongs();
    Configuration verifying = new Configuration(Table.HADOOP);
    verifying.setBoolean("parquet.page.verify-checksum.enabled", true);
    table.verify(table.open(path, verifying));
    Files.delete(checksums);
    damageFirstPage();
    assertThatThrownBy(() -> table.verify(table.open(path, verifying)))
        .hasRootCauseMessage("A page fails its CRC check");
  }

  @Test
  void neverDecodesAPageWithNoWantedRow() throws IOException {
    Table table = new Table(List.of(Sample.STRING), Nulls.REQUIRED, 8000, random);
    table.write(path, writer -> writer.withDictionaryEncoding(false).withPageRowCountLimit(2000));
    Files.delete(checksums);
    damageFirstPage();
    table.verify(table.open(path, Table.HADOOP), rows -> new int[] {2000, 3999});
    assertThatThrownBy(() -> table.verify(table.open(path, Table.HADOOP)))
        .isInstanceOf(ParquetDecodingException.class);
  }

  @Test
  void noticesAFalseRowCountEvenIfTheLastRowsAreNotRead() throws IOException {
    Table table = new Table(List.of(Sample.LONG), Nulls.REQUIRED, 6000, random);
    table.write(path, writer -> writer.withDictionaryEncoding(false).withPageRowCountLimit(2000));
    Files.delete(checksums);
    byte[] bytes = Files.readAllBytes(file);
    PageHeader header = Util.readPageHeader(new ByteArrayInputStream(bytes, 4, 1000));
    header.getData_page_header().setNum_values(1999);
    ByteArrayOutputStream rewritten = new ByteArrayOutputStream();
    Util.writePageHeader(header, rewritten);
    System.arraycopy(rewritten.toByteArray(), 0, bytes, 4, rewritten.size());
    Files.write(file, bytes);
    try (ColumnSource source = table.open(path, Table.HADOOP)) {
      source.read(0, null, source.advance());
      source.advance();
      assertThatThrownBy(source::advance)
          .hasRootCauseMessage("The pages have fewer rows than their chunk");
    }
  }

  @Test
  void refusesADecimalBeyondItsPrecision() throws IOException {
    Sample sample = Sample.WIDE_FIXED_DECIMAL;
    new Table(List.of(sample), Nulls.NONE, 4000, random).write(path, writer -> writer);
    ParquetFile parquet = ParquetFile.open(path, Table.HADOOP, 0, Long.MAX_VALUE);
    ColumnRequest twentyDigits =
        new ColumnRequest.Stored(
            Type.WIDE_DECIMAL, sample.name(), Conversion.FROM_BINARY_DECIMAL, 20);
    try (ColumnSource source = parquet.read(parquet.rowGroups(), List.of(twentyDigits))) {
      assertThatThrownBy(() -> source.read(0, null, source.advance()))
          .hasRootCauseMessage("A decimal has more digits than its type allows");
    }
  }

  private Table writeLongs() throws IOException {
    Table table = new Table(List.of(Sample.LONG), Nulls.NONE, 10_000, random);
    table.write(path, writer -> writer.withDictionaryEncoding(false));
    return table;
  }

  private void damageFirstPage() throws IOException {
    byte[] bytes = Files.readAllBytes(file);
    Arrays.fill(bytes, 1000, 1100, (byte) 0x7F);
    Files.write(file, bytes);
  }
}
