package dev.bellows.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.count;
import static org.apache.spark.sql.functions.sum;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.ReduceFunction;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF0;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.ExplainMode;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What SQL text cannot express. */
@UsesSharedSpark
class DatasetsTest {
  private static final String JOIN =
      "SELECT a.v, count(*) AS n FROM facts a JOIN items b ON a.k = b.k WHERE b.v < 9 GROUP BY a.v";
  private static final AtomicLong CALLS = new AtomicLong();

  private final SparkSession spark = SharedSpark.get();

  @BeforeAll
  static void writeTables() {
    Tables.writeThoseIn("facts items");
  }

  @Test
  void userFunctionRunsInsideThePipeline() {
    UDF1<String, Integer> length = text -> text == null ? null : text.length();
    Column size = udf(length, DataTypes.IntegerType).apply(col("name"));
    Outcome.compare(() -> spark.table("facts").where(size.gt(6)).groupBy(size).count())
        .assertHas("BellowsFilter", "BellowsHashAggregate");
  }

  @Test
  void nondeterministicFunctionRunsOnceForEachRow() {
    UDF0<Long> next = () -> CALLS.incrementAndGet();
    Column ticket = udf(next, DataTypes.LongType).asNondeterministic().apply().as("ticket");
    Dataset<Row> tickets = spark.table("items").where("v < 9").select(ticket);
    Outcome ours = Outcome.of(() -> tickets.selectExpr("ticket", "ticket + 1"), Map.of());
    ours.plan().assertHas("BellowsProject");
    assertThat(ours.rows()).isNotEmpty().doesNotHaveDuplicates().hasSize(CALLS.intValue());
  }

  @Test
  void typedOperatorsSitBetweenOurs() {
    Outcome.compare(
            () ->
                spark
                    .table("facts")
                    .select("id")
                    .as(Encoders.LONG())
                    .filter((FilterFunction<Long>) id -> id % 3 > 0)
                    .map((MapFunction<Long, Long>) id -> id * 2, Encoders.LONG())
                    .groupByKey((MapFunction<Long, Long>) id -> id % 7, Encoders.LONG())
                    .reduceGroups((ReduceFunction<Long>) Long::sum))
        .assertHas("BellowsScan", "BellowsShuffleExchange", "Filter", "BellowsHashAggregate");
  }

  @Test
  void oneAggregateColumnUsedTwice() {
    Column total = sum("v");
    Outcome.compare(() -> spark.table("facts").groupBy("k").agg(total, total.plus(count("name"))))
        .assertHas("BellowsHashAggregate");
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void datasetRunsAgainAndExplainsItself(String adaptive) {
    Map<String, String> settings =
        Map.of(
            "spark.sql.adaptive.enabled",
            adaptive,
            "spark.sql.autoBroadcastJoinThreshold",
            "-1",
            Settings.JOIN_FILTER_MIN_SCAN,
            "0");
    Dataset<Row> query = spark.sql(JOIN);
    List<Row> expected = SharedSpark.with(SharedSpark.STOCK, spark.sql(JOIN)::collectAsList);
    for (int run = 0; run < 2; run++) {
      assertThat(SharedSpark.with(settings, query::collectAsList))
          .containsExactlyInAnyOrderElementsOf(expected);
    }
    assertThat(query.javaRDD().collect()).containsExactlyInAnyOrderElementsOf(expected);
    assertThat(query.toLocalIterator()).toIterable().containsExactlyInAnyOrderElementsOf(expected);
    assertThat(query.queryExecution().explainString(ExplainMode.fromString("formatted")))
        .contains("BellowsShuffledHashJoin");
    assertThat(query.queryExecution().executedPlan().toJSON()).isNotEmpty();
  }

  @Test
  void cacheHoldsOurRows() {
    Outcome stock = Outcome.of(JOIN, SharedSpark.STOCK);
    Dataset<Row> cached = spark.sql(JOIN).cache();
    try {
      Outcome ours = Outcome.of(JOIN, Map.of());
      ours.assertSameRows(stock, false);
      assertThat(ours.plan().toString()).contains("InMemoryTableScan", "BellowsHashAggregate");
      Outcome.compare(() -> cached.join(spark.table("items"), "v").groupBy("n").count())
          .assertHas("BellowsHashAggregate", "BellowsFilter");
    } finally {
      cached.unpersist();
    }
  }

  @Test
  void writesPartitionedFiles() {
    String query = "SELECT id, name, v % 3 AS part FROM facts WHERE k > 5 DISTRIBUTE BY part";
    spark.sql(
        "CREATE TABLE written (id long, name string, part int) USING parquet PARTITIONED BY (part)");
    var insert = spark.sql("INSERT INTO written " + query).queryExecution().executedPlan();
    new FinalPlan(((CommandResultExec) insert).commandPhysicalPlan())
        .assertHas("BellowsShuffleExchange", "BellowsSort", "BellowsWrite");
    Outcome.of("SELECT * FROM written", SharedSpark.STOCK)
        .assertSameRows(Outcome.of(query, SharedSpark.STOCK), false);
  }

  @Test
  void streamJoinsWithTable(@TempDir Path checkpoint) throws Exception {
    String files = spark.table("facts").inputFiles()[0].replaceFirst("/[^/]*$", "");
    Dataset<Row> stream = spark.readStream().schema(spark.table("facts").schema()).parquet(files);
    StreamingQuery running =
        stream
            .as("a")
            .join(spark.table("items").where("v < 9").hint("merge"), "k")
            .groupBy("a.v")
            .count()
            .writeStream()
            .outputMode("complete")
            .format("memory")
            .queryName("streamed")
            .option("checkpointLocation", checkpoint.toString())
            .start();
    try {
      running.processAllAvailable();
    } finally {
      running.stop();
    }
    Outcome.of("SELECT * FROM streamed", Map.of())
        .assertSameRows(Outcome.of(JOIN, SharedSpark.STOCK), false);
  }
}
