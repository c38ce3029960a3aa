package dev.bellows.bench.learn;

import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.result.Json;
import dev.bellows.ml.BoostedTreesClassifier;
import dev.bellows.ml.BoostedTreesRegressor;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** Bellows's trees, from a cached DataFrame to a model, with no setting but the plugin. */
public final class TreesWorker implements TreeJob.Learner {
  private final TreeJob job;
  private final Dataset<Row> rows;
  private @Nullable Model<?> model;

  private TreesWorker(TreeJob job, SparkSession spark) {
    this.job = job;
    rows = Frames.cached(spark, job.training(), job.threads());
  }

  public static void main(String[] arguments) throws Exception {
    TreeJob job = Json.read(arguments[0], TreeJob.class);
    try (SparkSession spark =
        EmbeddedSpark.withBellows(Map.of("spark.master", "local[" + job.threads() + "]"))) {
      job.runWith(new TreesWorker(job, spark));
    }
  }

  @Override
  public void fit() {
    model =
        job.classes() == 1
            ? new BoostedTreesRegressor(job.parameters()).setNumRound(job.rounds()).fit(rows)
            : new BoostedTreesClassifier(job.parameters()).setNumRound(job.rounds()).fit(rows);
  }

  @Override
  public void score() {
    Objects.requireNonNull(model).transform(rows).agg(functions.sum("prediction")).collect();
  }

  @Override
  public float[] predict(String file) {
    Dataset<Row> scored =
        Objects.requireNonNull(model)
            .transform(Frames.cached(rows.sparkSession(), file, job.threads()));
    List<Row> all =
        scored.select(job.classes() == 2 ? "probability" : "prediction").collectAsList();
    float[] values = new float[all.size()];
    for (int row = 0; row < values.length; row++) {
      values[row] =
          (float)
              (all.get(row).get(0) instanceof Vector chances
                  ? chances.apply(1)
                  : all.get(row).getDouble(0));
    }
    return values;
  }
}
