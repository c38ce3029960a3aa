package dev.bellows.ml;

import dev.bellows.learn.trees.model.ForestJson;
import dev.bellows.spark.learn.trees.ModelFiles;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.util.MLWritable;
import org.apache.spark.ml.util.MLWriter;
import org.apache.spark.sql.SparkSession;

/** What the three models of boosted trees share. */
public interface BoostedTreesModel<T> extends BoostedTreesParams<T>, MLWritable {
  /** For this package alone. */
  Trained trained();

  default TrainingSummary summary() {
    return TrainingSummary.of(trained());
  }

  /** The rows that GPUs have scored with it, in the active Spark. */
  default long gpuRows() {
    return trained().shared(SparkSession.active().sparkContext()).devices().gpuRows();
  }

  default int getNumTrees() {
    return trained().forest().trees().size();
  }

  /** Each feature's share of the gain of all splits. */
  default Vector featureImportances() {
    Map<Integer, Double> gains = trained().forest().importances("total_gain");
    double total = gains.values().stream().mapToDouble(gain -> gain).sum();
    return Vectors.sparse(
        trained().forest().schema().width(),
        gains.keySet().stream().mapToInt(feature -> feature).toArray(),
        gains.values().stream().mapToDouble(gain -> total > 0 ? gain / total : 0).toArray());
  }

  /** By the features' names: XGBoost's weight, gain, cover, total_gain or total_cover. */
  default Map<String, Double> getScore(String importanceType) {
    Map<String, Double> scores = new LinkedHashMap<>();
    trained()
        .forest()
        .importances(importanceType)
        .forEach(
            (feature, score) -> scores.put(trained().forest().schema().nameOf(feature), score));
    return scores;
  }

  /** As XGBoost's {@code loadModel} takes it. */
  default byte[] toXgboostJson() {
    return ForestJson.write(trained().forest());
  }

  /** Writes one file, on any of Hadoop's file systems, replacing any that is there. */
  default void exportXgboost(String path) throws IOException {
    ModelFiles.of(SparkSession.active()).write(new Path(path), trained().forest());
  }

  @Override
  default MLWriter write() {
    return ForestStore.writer(this);
  }
}
