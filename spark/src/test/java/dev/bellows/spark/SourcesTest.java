package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.streaming.runtime.StreamExecution;
import org.apache.spark.sql.execution.streaming.runtime.StreamingQueryWrapper;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Inputs other than a table of Parquet: the cache, other formats, ranges, samples and streams. */
@UsesSharedSpark
class SourcesTest {
  private final SparkSession spark = SharedSpark.get();
  @TempDir Path folder;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "edges | true",
        "edges | double1 > 1e308",
        "edges | string1 LIKE 'é%' OR wide1 < -1e30",
        "edges | int1 IS NULL AND id > 8500",
        "deep | k = 3",
        "nested | folded = '1a'",
        "vacant | true"
      })
  void cacheGivesWhatItWasGiven(String table, String condition) {
    String query = "SELECT * FROM " + table + " WHERE id >= 0 AND (" + condition + ")";
    Outcome uncached = Outcome.of(query, SharedSpark.STOCK);
    spark.catalog().cacheTable(table, StorageLevel.DISK_ONLY());
    try {
      Outcome ours = Outcome.of(query, Map.of());
      ours.assertSameRows(uncached, false);
      assertThat(ours.plan().names())
          .containsAnyOf("BellowsFilter", "EmptyRelation")
          .doesNotContain("BellowsScan");
      Outcome.of(query, SharedSpark.STOCK).assertSameRows(uncached, false);
    } finally {
      spark.catalog().uncacheTable(table);
    }
  }

  @ParameterizedTest
  @CsvSource({"orc, BellowsFilter, BellowsProject", "json, Filter, Project"})
  void anotherFormatFeedsOurOperators(String format, String filter, String project) {
    Tables.writeThoseIn("deep");
    spark
        .table("deep")
        .selectExpr("id", "k", "record.text", "record.money", "record.real", "words")
        .write()
        .format(format)
        .save(folder + "/files");
    Outcome.compare(
            () ->
                spark
                    .read()
                    .format(format)
                    .load(folder + "/files")
                    .where("k > 1")
                    .groupBy("text", "money", "real", "words")
                    .count())
        .assertHas("FileSourceScan", filter, project, "BellowsHashAggregate");
  }

  @ParameterizedTest
  @CsvSource({
    "0, 10000, 1, 3",
    "9223372036854775000, 9223372036854775807, 7, 2",
    "5, -90000, -11, 4",
    "0, 2, 1, 5"
  })
  void rangeHasSparksSlices(long start, long end, long step, int slices) {
    Outcome.compare(
            () ->
                spark
                    .range(start, end, step, slices)
                    .selectExpr("id", "spark_partition_id()")
                    .repartition(2))
        .assertHas("BellowsRange");
  }

  @Test
  void sampleWithReplacementPicksSparksRows() {
    Tables.writeThoseIn("facts");
    Outcome.compare(() -> spark.table("facts").sample(true, 2.5, 9)).assertHas("BellowsSample");
  }

  @Test
  void streamKeepsItsStateAcrossARestartWithoutBellows() throws Exception {
    Tables.writeThoseIn("facts");
    String[] files = spark.table("facts").inputFiles();
    Files.createDirectories(folder.resolve("in"));
    Files.copy(Path.of(URI.create(files[0])), folder.resolve("in/1.parquet"));
    StreamingQuery first = runStream();
    assertThat(first.lastProgress().numInputRows()).isEqualTo(6000);
    StreamExecution execution = ((StreamingQueryWrapper) first).streamingQuery();
    assertThat(new FinalPlan(execution.lastExecution().executedPlan()).names())
        .contains(
            "BellowsScan", "BellowsHashAggregate", "BellowsShuffleExchange", "StateStoreSave");

    Files.copy(Path.of(URI.create(files[1])), folder.resolve("in/2.parquet"));
    SharedSpark.with(SharedSpark.STOCK, this::runStream);
    Outcome.of("SELECT * FROM totals", Map.of())
        .assertSameRows(Outcome.of(() -> totals(spark.table("facts")), SharedSpark.STOCK), false);
  }

  private StreamingQuery runStream() {
    try {
      StreamingQuery query =
          totals(spark.readStream().schema(spark.table("facts").schema()).parquet(folder + "/in"))
              .writeStream()
              .outputMode("complete")
              .format("memory")
              .queryName("totals")
              .option("checkpointLocation", folder + "/checkpoint")
              .trigger(Trigger.AvailableNow())
              .start();
      query.awaitTermination();
      return query;
    } catch (TimeoutException | StreamingQueryException e) {
      throw new AssertionError(e);
    }
  }

  private static Dataset<Row> totals(Dataset<Row> facts) {
    return facts
        .where("k > 5")
        .groupBy("v")
        .agg(
            functions.expr("avg(k)"),
            functions.expr("max(name)"),
            functions.expr("approx_count_distinct(k)"));
  }
}
