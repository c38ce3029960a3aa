package dev.bellows.spark.write;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.io.LocalInputFile;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Our files against those that Spark writes from the same rows, both read by stock Spark. */
@UsesSharedSpark
class WriteTest {

  private final SparkSession spark = SharedSpark.get();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource({
    "edges, snappy, INT96",
    "edges, zstd, TIMESTAMP_MICROS",
    "deep, snappy, INT96",
    "deep, gzip, TIMESTAMP_MILLIS",
    "large, snappy, INT96",
    "facts, none, INT96",
    "vacant, lz4_raw, INT96"
  })
  void writesWhatSparkWould(String table, String codec, String timestamps) throws IOException {
    SharedSpark.with(
        Map.of("spark.sql.parquet.outputTimestampType", timestamps),
        () ->
            writeBothWays("SELECT * FROM " + table, writer -> writer.option("compression", codec)));
    assertSameFiles();
    assertThat(bytesIn("ours")).isLessThanOrEqualTo(bytesIn("stock") * 105 / 100);
    assertThat(statisticsIn("ours")).isEqualTo(statisticsIn("stock"));
  }

  @Test
  void splitsRowsAmongFilesAsSparkWould() throws IOException {
    writeBothWays(
        "SELECT id, name, nullif(v % 3, 1) AS a, if(v = 7, '', 'é=' || v % 2) AS b FROM facts",
        writer -> writer.partitionBy("a", "b").option("maxRecordsPerFile", 700));
    assertSameFiles();
    assertThat(
            filesIn("ours").stream()
                .map(file -> folder.resolve("ours").relativize(file.getParent()))
                .toList())
        .hasSizeGreaterThan(15)
        .isEqualTo(
            filesIn("stock").stream()
                .map(file -> folder.resolve("stock").relativize(file.getParent()))
                .toList());
  }

  @Test
  void smallPagesAndRowGroupsCanBeSkipped() throws IOException {
    writeBothWays(
        "SELECT id, name, amount, array(v, k) AS pair, 'n' || id div 9 AS repeating FROM large",
        writer ->
            writer
                .option("parquet.block.size", 1 << 20)
                .option("parquet.page.size", 5000)
                .option("parquet.dictionary.page.size", 30_000));
    assertSameFiles();
    assertThat(footerOf(filesIn("ours").get(0)).getBlocks()).hasSizeGreaterThan(2);
    for (String condition :
        List.of(
            "id = 77777", "name > 'key number 99990'", "amount < 5e15", "repeating = 'n20000'")) {
      Outcome expected = Outcome.of(() -> read("stock").where(condition), SharedSpark.STOCK);
      Outcome.of(() -> read("ours").where(condition), SharedSpark.STOCK)
          .assertSameRows(expected, false);
      Outcome.of(() -> read("ours").where(condition), Map.of()).assertSameRows(expected, false);
    }
  }

  @Test
  void bucketsAreSparks() {
    Tables.writeThoseIn("buckets");
    spark.table("facts").write().bucketBy(3, "k").sortBy("k").saveAsTable("rebucketed");
    String query = "SELECT id, regexp_extract(input_file_name(), '_(\\\\d+)\\\\.c') FROM ";
    Outcome.of(query + "rebucketed", SharedSpark.STOCK)
        .assertSameRows(Outcome.of(query + "buckets", SharedSpark.STOCK), false);
  }

  @Test
  void aSettingThatWeDoNotFollowLeavesTheFilesToSpark() throws IOException {
    assertThat(
            tryBothWays(
                "SELECT * FROM facts",
                writer -> writer.option("parquet.bloom.filter.enabled#id", true)))
        .isZero();
    assertSameFiles();
    assertThat(
            footerOf(filesIn("ours").get(0))
                .getBlocks()
                .get(0)
                .getColumns()
                .get(0)
                .getBloomFilterOffset())
        .isPositive();
  }

  @Test
  void aFailedJobLeavesNoFiles() throws IOException {
    Tables.writeThoseIn("numbers");
    assertThatThrownBy(
            () ->
                spark
                    .sql("SELECT part, 1 / divisor FROM numbers")
                    .toDF("a", "b")
                    .write()
                    .parquet(place("ours")))
        .hasMessageContaining("DIVIDE_BY_ZERO");
    assertThat(filesIn("ours")).isEmpty();
  }

  private Long writeBothWays(String query, UnaryOperator<DataFrameWriter<Row>> options) {
    long rows = tryBothWays(query, options);
    assertThat(rows).as("rows that our writer wrote").isEqualTo(spark.sql(query).count());
    return rows;
  }

  private long tryBothWays(String query, UnaryOperator<DataFrameWriter<Row>> options) {
    Tables.writeThoseIn(query);
    SharedSpark.with(SharedSpark.STOCK, () -> write(query, options, "stock"));
    FinalPlan plan = write(query, options, "ours");
    plan.assertHas("BellowsWrite");
    return plan.metric("columnarRows");
  }

  private FinalPlan write(String query, UnaryOperator<DataFrameWriter<Row>> options, String name) {
    return FinalPlan.ofAction(() -> options.apply(spark.sql(query).write()).parquet(place(name)));
  }

  private void assertSameFiles() throws IOException {
    Outcome.of(() -> read("ours"), SharedSpark.STOCK)
        .assertSameRows(Outcome.of(() -> read("stock"), SharedSpark.STOCK), false);
    Outcome.compare(() -> read("ours")).assertHas("BellowsScan");
    var ours = footerOf(filesIn("ours").get(0)).getFileMetaData();
    var stock = footerOf(filesIn("stock").get(0)).getFileMetaData();
    assertThat(ours.getSchema()).isEqualTo(stock.getSchema());
    assertThat(ours.getKeyValueMetaData()).isEqualTo(stock.getKeyValueMetaData());
  }

  private List<String> statisticsIn(String name) throws IOException {
    List<String> statistics = new ArrayList<>();
    for (Path file : filesIn(name)) {
      footerOf(file)
          .getBlocks()
          .forEach(
              group ->
                  group
                      .getColumns()
                      .forEach(
                          chunk -> statistics.add(chunk.getPath() + " " + chunk.getStatistics())));
    }
    return statistics;
  }

  private long bytesIn(String name) throws IOException {
    return filesIn(name).stream().mapToLong(file -> file.toFile().length()).sum();
  }

  private List<Path> filesIn(String name) throws IOException {
    try (Stream<Path> files = Files.walk(folder)) {
      return files
          .filter(
              file -> file.startsWith(folder.resolve(name)) && file.toString().endsWith(".parquet"))
          .sorted()
          .toList();
    }
  }

  private static ParquetMetadata footerOf(Path file) throws IOException {
    try (ParquetFileReader reader = ParquetFileReader.open(new LocalInputFile(file))) {
      return reader.getFooter();
    }
  }

  private Dataset<Row> read(String name) {
    return spark.read().parquet(place(name));
  }

  private String place(String name) {
    return folder.resolve(name).toString();
  }
}
