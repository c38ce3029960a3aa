package dev.bellows.bench.result;

import dev.bellows.bench.tpch.TpchQuery;
import java.util.function.Consumer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.SparkPlan;

/** A query that ran to its end, timed from its text to its last row on the client. */
public record Execution(double seconds, Answer answer, FinalPlan plan) {
  public static Execution on(SparkSession spark, TpchQuery query, Consumer<SparkPlan> inspector) {
    String text = query.text();
    long start = System.nanoTime();
    Dataset<Row> result = spark.sql(text);
    var rows = result.collectAsList();
    double seconds = secondsSince(start);
    var plan = result.queryExecution().executedPlan();
    inspector.accept(plan);
    return new Execution(seconds, Answer.of(result.schema(), rows), FinalPlan.of(plan));
  }

  public static double secondsSince(long startNanos) {
    return (System.nanoTime() - startNanos) / 1e9;
  }
}
