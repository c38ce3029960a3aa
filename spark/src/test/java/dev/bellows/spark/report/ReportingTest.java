package dev.bellows.spark.report;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.udf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.Build;
import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@UsesSharedSpark
class ReportingTest {
  private static final String QUERY =
      "SELECT id % 7, sum(id / 3d), collect_set(id % 1) FROM range(5000) GROUP BY 1";
  private static final AtomicLong CALLS = new AtomicLong();

  @Test
  void explainChangesNothing() {
    Dataset<Row> rows = run("explain", () -> SharedSpark.get().sql(QUERY));
    assertThat(Coverage.of(rows.queryExecution().executedPlan()).ours()).isZero();
    assertThat(Trials.findingOf(rows.queryExecution()))
        .matches("would accelerate (\\d) of \\1 operators");
    assertThat(findingOf("explain", "SELECT max(id) FROM range(9)"))
        .contains("Range: nothing above it gains from columns");
  }

  @Test
  void verifyComparesRowsAndErrors() {
    Dataset<Row> rows = run("VERIFY", () -> SharedSpark.get().sql(QUERY));
    assertThat(Trials.findingOf(rows.queryExecution())).isEqualTo("verified: both give 7 rows");
    assertThat(Coverage.of(rows.queryExecution().executedPlan()).reasons()).isEmpty();
    assertThat(findingOf("verify", "SELECT rand() FROM range(3)")).startsWith("not verified");
    Dataset<Row> failing = SharedSpark.get().sql("SELECT 1 / id FROM range(3)");
    assertThatThrownBy(() -> run("verify", () -> failing)).hasMessageContaining("DIVIDE_BY_ZERO");
    assertThat(Trials.findingOf(failing.queryExecution()))
        .isEqualTo("verified: both give the error DIVIDE_BY_ZERO");
  }

  /** The function gives another value at each call. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      value = {
        "1e-13; verified: both give 1 rows",
        "0.5; only Bellows: [0, 1.5]",
        "0.5; only Spark: [0, 1.0]"
      })
  void verifyShowsDifferencesBeyondRounding(double step, String expected) {
    CALLS.set(0);
    var drifting =
        udf((UDF1<Long, Double>) id -> 1 + step * CALLS.getAndIncrement(), DataTypes.DoubleType);
    Dataset<Row> rows =
        run(
            "verify",
            () -> SharedSpark.get().range(1).withColumn("value", drifting.apply(col("id"))));
    assertThat(Trials.findingOf(rows.queryExecution())).contains(expected);
  }

  @Test
  void verifyWritesOnce() {
    String path = SharedSpark.newDirectory().getPath();
    SharedSpark.with(
        Map.of(Settings.MODE, "verify"),
        () -> {
          SharedSpark.get().range(10).write().mode("append").parquet(path);
          return path;
        });
    assertThat(SharedSpark.get().read().parquet(path).count()).isEqualTo(10);
  }

  @Test
  void operatorsHaveTimes() {
    FinalPlan plan = FinalPlan.ofAction(() -> SharedSpark.get().sql(QUERY).collectAsList());
    assertThat(plan.metric("BellowsRange", "time")).isPositive();
    assertThat(plan.metric("BellowsHashAggregate", "time")).isPositive();
  }

  @Test
  void anExecutorOfAnotherBuildIsRefused() {
    assertThatThrownBy(() -> Build.requireSameAsDriver(Map.of("build", "9.9, revision abc")))
        .hasMessageContaining("the driver has 9.9, revision abc");
    assertThat(Build.supports(SharedSpark.get().version())).isTrue();
    assertThat(Build.supports("4.10.0")).isFalse();
  }

  private static String findingOf(String mode, String query) {
    return Trials.findingOf(run(mode, () -> SharedSpark.get().sql(query)).queryExecution());
  }

  private static Dataset<Row> run(String mode, Supplier<Dataset<Row>> query) {
    return SharedSpark.with(
        Map.of(Settings.MODE, mode),
        () -> {
          Dataset<Row> rows = query.get();
          rows.collectAsList();
          return rows;
        });
  }
}
