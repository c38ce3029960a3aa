package dev.bellows.bench.learn;

import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.result.Json;
import dev.bellows.ml.BoostedTreesClassifier;
import dev.bellows.ml.BoostedTreesRegressor;
import dev.bellows.ml.Hdbscan;
import dev.bellows.ml.HdbscanModel;
import dev.bellows.ml.NearestNeighbors;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.feature.PCAModel;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.jspecify.annotations.Nullable;

/**
 * Bellows's estimators, from a cached DataFrame to a model, with no setting but the plugin; or
 * MLlib's, with no plugin.
 */
public final class BellowsWorker implements LearningJob.Learner {
  private final LearningJob job;
  private final Subject subject;
  private final Dataset<Row> rows;
  private final Dataset<Row> applied;
  private final AtomicLong readNanos = new AtomicLong();
  private @Nullable Model<?> model;

  private BellowsWorker(LearningJob job, SparkSession spark) {
    this.job = job;
    subject = Subject.valueOf(job.task());
    Dataset<Row> vectors = Frames.cached(spark, job.training(), job.threads());
    rows = job.settings().containsKey("rank") ? Frames.ratingsOf(vectors) : vectors;
    applied =
        subject == Subject.NEIGHBORS ? Frames.cached(spark, job.heldOut(), job.threads()) : rows;
    spark.listenerManager().register(new ReadTimer());
  }

  private final class ReadTimer implements QueryExecutionListener {
    @Override
    public void onSuccess(String name, QueryExecution query, long nanos) {
      readNanos.addAndGet(name.startsWith("read ") ? nanos : 0);
    }

    @Override
    public void onFailure(String name, QueryExecution query, Exception failure) {}
  }

  public static void main(String[] arguments) throws Exception {
    LearningJob job = Json.read(arguments[0], LearningJob.class);
    try (SparkSession spark =
        job.engine().equals(LearningBenchmark.BELLOWS)
            ? EmbeddedSpark.withBellows(Map.of())
            : EmbeddedSpark.stock()) {
      job.runWith(new BellowsWorker(job, spark));
    }
  }

  @Override
  public void fit() {
    Estimator<?> estimator =
        switch (subject) {
          case TREES ->
              job.setting("classes") == 1
                  ? new BoostedTreesRegressor(job.treeParameters())
                      .setNumRound(job.setting("rounds"))
                  : new BoostedTreesClassifier(job.treeParameters())
                      .setNumRound(job.setting("rounds"));
          case NEIGHBORS -> new NearestNeighbors().setK(job.setting("k"));
          case ML -> MllibTwins.estimator(job);
          case HDBSCAN -> new Hdbscan().setMinClusterSize(job.setting("size"));
        };
    model = estimator.fit(rows);
    if (model instanceof HdbscanModel clusters) {
      // The peers select their clusters as they fit.
      clusters.numClusters();
    }
  }

  @Override
  public void apply() {
    Objects.requireNonNull(model).transform(applied).agg(functions.sum(result())).collect();
  }

  @Override
  public double readSeconds() throws TimeoutException {
    rows.sparkSession().sparkContext().listenerBus().waitUntilEmpty();
    return readNanos.getAndSet(0) / 1e9;
  }

  @Override
  public float[] results() {
    if (subject == Subject.ML) {
      return new float[] {(float) MllibTwins.quality(Objects.requireNonNull(model), rows)};
    }
    boolean binary = subject == Subject.TREES && job.setting("classes") == 2;
    Dataset<Row> judged =
        subject == Subject.TREES
            ? Frames.cached(rows.sparkSession(), job.heldOut(), job.threads())
            : applied;
    List<Row> all =
        Objects.requireNonNull(model)
            .transform(judged)
            .select(binary ? functions.col("probability") : result().cast("double"))
            .collectAsList();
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

  private Column result() {
    if (model instanceof PCAModel) {
      return org.apache
          .spark
          .ml
          .functions
          .vector_to_array(functions.col("prediction"), "float64")
          .getItem(0);
    }
    return subject == Subject.NEIGHBORS
        ? functions.element_at(functions.col("distances"), -1)
        : functions.col("prediction");
  }
}
