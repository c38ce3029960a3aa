package dev.bellows.bench.result;

import dev.bellows.bench.suite.Query;
import java.io.File;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** A query that ran to its end, timed from its text to its last row on the client. */
public record Execution(double seconds, Answer answer, FinalPlan plan) {
  /** What a job calls the table that it caches, which no later job may find. */
  private static final String CACHED_VIEW = "recent";

  public static Execution on(SparkSession spark, Query query, Consumer<SparkPlan> inspector) {
    File output =
        new File(
            System.getProperty("java.io.tmpdir"),
            "bellows-output-" + ProcessHandle.current().pid());
    List<String> statements =
        query.statements().stream()
            .map(text -> text.replace("$output", output.toURI().toString()))
            .toList();
    long start = System.nanoTime();
    statements.subList(0, statements.size() - 1).forEach(text -> spark.sql(text).collectAsList());
    Dataset<Row> result = spark.sql(statements.get(statements.size() - 1));
    var rows = result.collectAsList();
    double seconds = secondsSince(start);
    FileUtils.deleteQuietly(output);
    spark.catalog().dropTempView(CACHED_VIEW);
    var plan = result.queryExecution().executedPlan();
    inspector.accept(plan);
    return new Execution(seconds, Answer.of(result.schema(), rows), FinalPlan.of(plan));
  }

  public static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
