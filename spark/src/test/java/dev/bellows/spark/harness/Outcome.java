package dev.bellows.spark.harness;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import scala.Option;

/** What a query gave: rows, or else an error. */
public record Outcome(List<String> rows, Exception error, FinalPlan plan) {
  private static final Duration HANG = Duration.ofMinutes(2);

  public static Outcome of(String query, Map<String, String> settings) {
    Tables.writeThoseIn(query);
    return of(() -> SharedSpark.get().sql(query), settings);
  }

  public static Outcome of(Supplier<Dataset<?>> query, Map<String, String> settings) {
    return SharedSpark.with(
        settings, () -> assertTimeoutPreemptively(HANG, () -> run(query.get())));
  }

  /** Runs the query both ways, checks that it gives the same rows, and returns our plan. */
  public static FinalPlan compare(Supplier<Dataset<?>> query) {
    Outcome ours = of(query, Map.of());
    ours.assertSameRows(of(query, SharedSpark.STOCK), false);
    return ours.plan;
  }

  private static Outcome run(Dataset<?> query) {
    QueryExecution execution = query.queryExecution();
    try {
      InternalRow[] rows =
          SQLExecution.withNewExecutionId(
              execution, Option.empty(), () -> execution.executedPlan().executeCollect());
      List<String> text =
          Arrays.stream(rows).map(row -> Values.ofRow(row, query.schema())).toList();
      return new Outcome(text, null, new FinalPlan(execution.executedPlan()));
    } catch (Exception e) {
      return new Outcome(List.of(), e, new FinalPlan(execution.executedPlan()));
    }
  }

  /** The outermost of Spark's error conditions, or null. */
  public String condition() {
    for (Throwable cause = error; cause != null; cause = cause.getCause()) {
      if (cause instanceof SparkThrowable known && known.getCondition() != null) {
        return known.getCondition();
      }
    }
    return null;
  }

  public void assertSameRows(Outcome stock, boolean ordered) {
    stock.assertSucceeded("Stock Spark");
    assertSucceeded("Bellows");
    List<String> actual = ordered ? rows : rows.stream().sorted().toList();
    List<String> expected = ordered ? stock.rows : stock.rows.stream().sorted().toList();
    for (int row = 0; row < Math.min(actual.size(), expected.size()); row++) {
      assertThat(actual.get(row)).as("row %d", row).isEqualTo(expected.get(row));
    }
    assertThat(actual.size()).as("rows").isEqualTo(expected.size());
  }

  public void assertSameError(Outcome stock, String condition) {
    assertThat(stock.condition()).as("Spark's error, %s", stock.error).startsWith(condition);
    assertThat(condition()).as("our error, %s", error).isEqualTo(stock.condition());
  }

  /** The same rows in any order, or the same error. */
  public void assertSameResult(Outcome stock) {
    if (stock.error == null) {
      assertSameRows(stock, false);
    } else {
      assertThat(error).as("Spark's error, %s", stock.error).isNotNull();
      assertThat(condition())
          .as("our error, %s, for Spark's, %s", error, stock.error)
          .isEqualTo(stock.condition());
    }
  }

  private void assertSucceeded(String engine) {
    if (error != null) {
      throw new AssertionError(engine + " failed", error);
    }
  }
}
