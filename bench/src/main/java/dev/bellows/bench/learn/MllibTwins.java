package dev.bellows.bench.learn;

import java.util.Arrays;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.classification.LogisticRegression;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.clustering.KMeans;
import org.apache.spark.ml.clustering.KMeansModel;
import org.apache.spark.ml.evaluation.RegressionEvaluator;
import org.apache.spark.ml.feature.PCA;
import org.apache.spark.ml.feature.PCAModel;
import org.apache.spark.ml.recommendation.ALS;
import org.apache.spark.ml.recommendation.ALSModel;
import org.apache.spark.ml.regression.LinearRegression;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;

/** The estimators that both MLlib and Bellows have. They run all their steps. */
final class MllibTwins {
  private MllibTwins() {}

  static Estimator<?> estimator(LearningJob job) {
    boolean ours = job.engine().equals(LearningBenchmark.BELLOWS);
    if (job.settings().containsKey("centres")) {
      return (ours ? new dev.bellows.ml.KMeans() : new KMeans())
          .setK(job.setting("centres"))
          .setMaxIter(job.setting("steps"))
          .setTol(0)
          .setInitMode("random")
          .setSeed(1);
    } else if (job.settings().containsKey("rank")) {
      return (ours ? new dev.bellows.ml.ALS() : new ALS())
          .setRank(job.setting("rank"))
          .setMaxIter(job.setting("steps"))
          .setRatingCol("label")
          .setSeed(1);
    } else if (job.settings().isEmpty()) {
      return ours ? new dev.bellows.ml.LinearRegression() : new LinearRegression();
    } else if (job.settings().containsKey("components")) {
      return (ours ? new dev.bellows.ml.PCA() : new PCA())
          .setK(job.setting("components"))
          .setInputCol("features")
          .setOutputCol("prediction");
    }
    return (ours ? new dev.bellows.ml.LogisticRegression() : new LogisticRegression())
        .setMaxIter(job.setting("steps"))
        .setTol(0);
  }

  /** The RMSE, the last loss, the cost, or the share of the variance that is explained. */
  static double quality(Model<?> model, Dataset<Row> rows) {
    if (model instanceof ALSModel || model instanceof LinearRegressionModel) {
      return new RegressionEvaluator().evaluate(model.transform(rows));
    }
    if (model instanceof LogisticRegressionModel logistic) {
      double[] history = logistic.summary().objectiveHistory();
      return history[history.length - 1];
    }
    return model instanceof KMeansModel clusters
        ? clusters.summary().trainingCost()
        : Arrays.stream(((PCAModel) model).explainedVariance().values()).sum();
  }
}
