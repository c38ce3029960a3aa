package dev.bellows.spark.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that Spark writes are read as Spark reads them, or declined for the right reason. */
class ParquetFilesTest {
  private static final String[] EVERY_TYPE = {
    "id % 3 = 0",
    "cast(id % 256 - 128 as byte)",
    "cast(id * 13 - 32768 as short)",
    "hash(id)",
    "xxhash64(id)",
    "cast(element_at(array('NaN', '-0.0', '-Infinity', '1e-45', '0.1'), int(id % 5) + 1) as float)",
    "if(id % 9 = 0, double('NaN'), xxhash64(id) / 7d)",
    "date_from_unix_date(hash(id) % 700000)",
    "timestamp_micros(xxhash64(id) div 200)",
    "cast(timestamp_micros(xxhash64(id) div 200) as timestamp_ntz)",
    "make_ym_interval(0, hash(id))",
    "make_dt_interval(0, 0, hash(id), 0.5)",
    "cast(hash(id) / 1000 as decimal(9, 2))",
    "cast(xxhash64(id) div 10 as decimal(18, 0))",
    "cast(id % 40 - 20 as decimal(19, 3))",
    "cast(xxhash64(id) * 9999999999999999999bd as decimal(38, 0))",
    "concat('żółć ', id % 17)",
    "repeat(string(id), int(id % 4))",
    "unhex(md5(string(id)))",
    "array_repeat(nullif(string(id % 9), '4'), int(id % 4))",
    "named_struct('a', nullif(id % 5, 2), 'b', array(named_struct('c', id % 2 = 0), null))",
    "map(id, array_repeat(int(id), int(id % 3)), -1L, null)"
  };

  private final SparkSession spark = ScanComparison.startSpark().newSession();
  private final Path table;

  ParquetFilesTest(@TempDir Path folder) {
    table = folder.resolve("table");
  }

  @AfterAll
  static void stopSpark() {
    ScanComparison.startSpark().stop();
  }

  @ParameterizedTest
  @CsvSource({
    "v1, snappy, INT96, false",
    "v2, zstd, TIMESTAMP_MICROS, false",
    "v1, lz4, TIMESTAMP_MILLIS, true",
    "v2, gzip, INT96, true"
  })
  void readsEveryType(String version, String codec, String timestamps, boolean legacyFormat)
      throws IOException {
    spark.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
    spark.conf().set("spark.sql.parquet.writeLegacyFormat", legacyFormat);
    String[] columns = new String[EVERY_TYPE.length];
    Arrays.setAll(
        columns, i -> "if(hash(id, %d) %% 11 = 0, null, %s) c%1$d".formatted(i, EVERY_TYPE[i]));
    writer(4500, columns)
        .option("parquet.writer.version", version)
        .option("compression", codec)
        .parquet(table.toString());
    assertThat(new ScanComparison(read()).assertReadsAsSparkDoes()).isEqualTo(4500);
  }

  @Test
  void givesEachRowGroupToOneSplit() throws IOException {
    writeTenRowGroups();
    spark.conf().set("spark.sql.files.maxPartitionBytes", 9000);
    ScanComparison scan = new ScanComparison(read());
    assertThat(scan.splits()).hasSizeGreaterThan(3);
    assertThat(scan.assertReadsAsSparkDoes()).isEqualTo(10_000);
  }

  @Test
  void countsRowsWithoutColumns() throws IOException {
    writeTenRowGroups();
    assertThat(new ScanComparison(read().select()).assertReadsAsSparkDoes()).isEqualTo(10_000);
  }

  @ParameterizedTest
  @CsvSource({
    "id >= 2999 and id <= 4000, 3000",
    "not (id < 9000), 1000",
    "day = date '1970-01-05' or id = 9999, 2000",
    "id is null, 0",
    "id % 2 = 0, 10000"
  })
  void prunesRowGroupsByStatistics(String condition, int rows) throws IOException {
    writeTenRowGroups();
    assertThat(new ScanComparison(read().where(condition)).assertReadsAsSparkDoes())
        .isEqualTo(rows);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          int(id) - 5 a                | a long
          float(id / 3) a              | a double
          cast(id as decimal(5, 1)) a  | a decimal(12, 1)
          cast(id as decimal(12, 1)) a | a decimal(30, 1)
          string(id) a                 | a binary
          int(id) - 5 a                | a double
          cast(id as decimal(5, 1)) a  | a decimal(9, 2)
          array(struct(id b, 1 c)) a   | a array<struct<C: long, absent: string>>, gone map<int, int>
          id a                         | A long, absent string, gone decimal(30, 2)
          """)
  void readsUnderAnotherSchema(String column, String schema) throws IOException {
    writer(10, column).parquet(table.toString());
    assertThat(new ScanComparison(read(schema)).assertReadsAsSparkDoes()).isEqualTo(10);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          array(id) a                 | a long           | cannot be read or matched
          id a                        | a int            | stored as
          string(id) a                | a long           | stored as
          cast(id as decimal(5, 1)) a | a decimal(4, 1)  | stored as
          date '2020-01-01' a         | a timestamp_ntz  | stored as
          """)
  void declinesOtherTypes(String column, String schema, String reason) throws IOException {
    writer(10, column).parquet(table.toString());
    assertThat(new ScanComparison(read(schema)).reasonToDecline()).contains(reason);
  }

  @ParameterizedTest
  @CsvSource({
    "date '1582-10-15', TIMESTAMP_MICROS, true",
    "date '1582-10-04', TIMESTAMP_MICROS, false",
    "date(null), TIMESTAMP_MICROS, true",
    "timestamp '1901-01-01', TIMESTAMP_MICROS, true",
    "timestamp '1899-01-01', TIMESTAMP_MICROS, false",
    "timestamp '1901-01-01', TIMESTAMP_MILLIS, true",
    "timestamp '1899-01-01', TIMESTAMP_MILLIS, false",
    "timestamp '2020-01-01', INT96, false"
  })
  void rebasesTheLegacyCalendarOnlyWhereItMayDiffer(String value, String timestamps, boolean agrees)
      throws IOException {
    spark.conf().set("spark.sql.parquet.outputTimestampType", timestamps);
    spark.conf().set("spark.sql.parquet.datetimeRebaseModeInWrite", "LEGACY");
    spark.conf().set("spark.sql.parquet.int96RebaseModeInWrite", "LEGACY");
    writer(3, value + " a").parquet(table.toString());
    ScanComparison scan = new ScanComparison(read());
    scan.assertReadsAsSparkDoes();
    assertThat(scan.suitsDevice()).isEqualTo(agrees);
  }

  @Test
  void takesTheRebaseModeFromOptionsForFilesOfOtherWriters() throws IOException {
    writer(3, "date '1000-01-01' day", "timestamp '2020-01-01' time").parquet(table.toString());
    disguiseWriter();
    new ScanComparison(read()).assertReadsAsSparkDoes();
    assertThat(reasonWithOption("datetimeRebaseMode", "EXCEPTION")).contains("day may need");
    assertThat(reasonWithOption("int96RebaseMode", "EXCEPTION")).contains("time may need");
  }

  @Test
  void declinesInt96OfOtherWritersWhenItsZoneIsConverted() throws IOException {
    spark.conf().set("spark.sql.parquet.int96TimestampConversion", true);
    writer(3, "timestamp '2020-01-01' time").parquet(table.toString());
    new ScanComparison(read()).assertReadsAsSparkDoes();
    disguiseWriter();
    assertThat(new ScanComparison(read()).reasonToDecline()).contains("time zone");
  }

  @Test
  void declinesWhenSparkWouldUseAnotherReader() throws IOException {
    writer(3, "id").parquet(table.toString());

    spark.conf().set("spark.sql.parquet.enableVectorizedReader", false);
    assertThat(new ScanComparison(read()).reasonToDecline()).contains("is off");
  }

  @Test
  void followsTheRulesOfLetterCase() throws IOException {
    spark.conf().set("spark.sql.caseSensitive", true);
    writer(3, "id ab", "-id AB").parquet(table.toString());
    new ScanComparison(read("AB long, Ab long")).assertReadsAsSparkDoes();
    spark.conf().set("spark.sql.caseSensitive", false);
    assertThat(new ScanComparison(read("ab long")).reasonToDecline()).contains("duplicate field");
  }

  @Test
  void declinesWhatOnlySparkCanFillIn() throws IOException {
    writer(3, "id").parquet(table.toString());

    assertThat(reasonWithMetadata("{\"EXISTS_DEFAULT\": \"7\"}")).contains("default");
    assertThat(reasonWithMetadata("{\"parquet.field.id\": 1}")).contains("field Ids");
  }

  @Test
  void matchesFieldIds() throws IOException {
    spark.conf().set("spark.sql.parquet.fieldId.read.enabled", true);
    spark
        .range(5)
        .select(
            functions.col("id").as("a", idOf(1)),
            functions.negate(functions.col("id")).as("b", idOf(2)))
        .write()
        .parquet(table.toString());
    StructType swapped =
        new StructType()
            .add("a", DataTypes.LongType, true, idOf(2))
            .add("b", DataTypes.LongType, true, idOf(3));
    assertThat(
            new ScanComparison(spark.read().schema(swapped).parquet(table.toString()))
                .assertReadsAsSparkDoes())
        .isEqualTo(5);
  }

  private static Metadata idOf(int field) {
    return Metadata.fromJson("{\"parquet.field.id\": " + field + "}");
  }

  @Test
  void skipsPagesAndRowGroupsByTheirIndexes() throws IOException {
    spark
        .range(0, 100_000, 1, 1)
        .selectExpr("id", "2 * (hash(id) % 1000000) even", "array(id) list")
        .write()
        .option("parquet.bloom.filter.enabled#even", true)
        .option("parquet.enable.dictionary", false)
        .parquet(table.toString());
    assertThat(new ScanComparison(read().where("id = 50000")).assertReadsAsSparkDoes())
        .isEqualTo(20_000);
    assertThat(new ScanComparison(read().where("even = 7")).assertReadsAsSparkDoes()).isZero();
  }

  @Test
  void damagedNestedPagesAreReadOrRefused() throws IOException {
    writer(
            300,
            EVERY_TYPE[EVERY_TYPE.length - 3] + " a",
            EVERY_TYPE[EVERY_TYPE.length - 2] + " b",
            EVERY_TYPE[EVERY_TYPE.length - 1] + " c")
        .option("compression", "none")
        .parquet(table.toString());
    Path file = Path.of(URI.create(read().inputFiles()[0]));
    Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    ScanComparison scan = new ScanComparison(read());
    byte[] whole = Files.readAllBytes(file);
    Random random = new Random(1);
    int refused = 0;
    for (int trial = 0; trial < 300; trial++) {
      byte[] damaged = whole.clone();
      damaged[4 + random.nextInt(whole.length / 3)] = (byte) random.nextInt();
      Files.write(file, damaged);
      try {
        assertThat(scan.readNatively()).hasSize(300);
      } catch (ParquetDecodingException | UncheckedIOException e) {
        assertThat(e).hasMessageStartingWith("Cannot read column");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(20);
  }

  @Test
  void declinesAFileWithoutAFooter() throws IOException {
    Files.writeString(table, "PAR1 and then nothing of use");
    assertThat(new ScanComparison(read("id long")).reasonToDecline()).contains("footer");
  }

  /** Spoils the names by which a footer shows that Spark and parquet-java wrote the file. */
  private void disguiseWriter() throws IOException {
    Path file = Path.of(URI.create(read().inputFiles()[0]));
    String bytes = Files.readString(file, ISO_8859_1);
    bytes = bytes.replace("spark.version", "other.version").replace("parquet-mr", "parquet-xx");
    Files.writeString(file, bytes, ISO_8859_1);
    Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
  }

  private String reasonWithOption(String name, String value) throws IOException {
    return new ScanComparison(spark.read().option(name, value).parquet(table.toString()))
        .reasonToDecline();
  }

  private String reasonWithMetadata(String json) throws IOException {
    StructType schema =
        new StructType().add("a", DataTypes.LongType, true, Metadata.fromJson(json));
    return new ScanComparison(spark.read().schema(schema).parquet(table.toString()))
        .reasonToDecline();
  }

  private void writeTenRowGroups() {
    writer(10_000, "id", "date_from_unix_date(int(id)) day")
        .option("parquet.block.row.count.limit", 1000)
        .parquet(table.toString());
  }

  private DataFrameWriter<Row> writer(int rows, String... columns) {
    return spark.range(rows).selectExpr(columns).write();
  }

  private Dataset<Row> read() {
    return spark.read().parquet(table.toString());
  }

  private Dataset<Row> read(String schema) {
    return spark.read().schema(schema).parquet(table.toString());
  }
}
