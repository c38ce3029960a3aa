package dev.bellows.bench.worker;

import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.Json;
import java.io.IOException;
import org.apache.spark.sql.SparkSession;

/** An ordinary Spark application. Only the options it is submitted with tell the engines apart. */
public final class SparkWorker {
  private SparkWorker() {}

  /** Takes the {@link Job}. */
  public static void main(String[] arguments) throws IOException {
    Job job = Json.read(arguments[0], Job.class);
    try (SparkSession spark =
        SparkSession.builder().appName(job.data().suite().title).getOrCreate()) {
      job.data().createViews(spark);
      job.runWith(query -> Execution.on(spark, query, System.err::println));
    }
  }
}
