package dev.bellows.ml;

import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;

/** The parameters of {@link Hdbscan}. */
public interface HdbscanParams<T> extends TabledParams {
  default IntParam minClusterSize() {
    return table().whole("minClusterSize", "the fewest rows of a cluster", 5, 2);
  }

  default int getMinClusterSize() {
    return (int) getOrDefault(minClusterSize());
  }

  default T setMinClusterSize(int value) {
    return table().set(minClusterSize(), value);
  }

  default IntParam minSamples() {
    return table()
        .whole(
            "minSamples",
            "the rows within a core distance, counting the point itself; 0 for minClusterSize",
            0,
            0);
  }

  default int getMinSamples() {
    return (int) getOrDefault(minSamples());
  }

  default T setMinSamples(int value) {
    return table().set(minSamples(), value);
  }

  default Param<String> clusterSelectionMethod() {
    return table()
        .text(
            "clusterSelectionMethod",
            "eom takes the most stable clusters, and leaf the finest",
            "eom",
            "eom",
            "leaf");
  }

  default String getClusterSelectionMethod() {
    return getOrDefault(clusterSelectionMethod());
  }

  default T setClusterSelectionMethod(String value) {
    return table().set(clusterSelectionMethod(), value);
  }

  default DoubleParam clusterSelectionEpsilon() {
    return table()
        .real(
            "clusterSelectionEpsilon",
            "clusters that part below this distance stay one",
            0.0,
            value -> value >= 0);
  }

  default double getClusterSelectionEpsilon() {
    return (double) getOrDefault(clusterSelectionEpsilon());
  }

  default T setClusterSelectionEpsilon(double value) {
    return table().set(clusterSelectionEpsilon(), value);
  }

  default IntParam maxClusterSize() {
    return table()
        .whole("maxClusterSize", "the most rows of a cluster that eom takes; 0 for no limit", 0, 0);
  }

  default int getMaxClusterSize() {
    return (int) getOrDefault(maxClusterSize());
  }

  default T setMaxClusterSize(int value) {
    return table().set(maxClusterSize(), value);
  }

  default BooleanParam allowSingleCluster() {
    return table().flag("allowSingleCluster", "whether all the data may be one cluster", false);
  }

  default boolean getAllowSingleCluster() {
    return (boolean) getOrDefault(allowSingleCluster());
  }

  default T setAllowSingleCluster(boolean value) {
    return table().set(allowSingleCluster(), value);
  }

  default DoubleParam alpha() {
    return table()
        .real(
            "alpha",
            "what distances between points are divided by",
            1.0,
            value -> value >= 1e-3 && value <= 1e3);
  }

  default double getAlpha() {
    return (double) getOrDefault(alpha());
  }

  default T setAlpha(double value) {
    return table().set(alpha(), value);
  }

  default Param<String> metric() {
    return table()
        .text(
            "metric",
            "how distance is measured",
            "euclidean",
            "euclidean",
            "sqeuclidean",
            "cosine",
            "manhattan");
  }

  default String getMetric() {
    return getOrDefault(metric());
  }

  default T setMetric(String value) {
    return table().set(metric(), value);
  }

  default Param<String> featuresCol() {
    return table().text("featuresCol", "vectors or arrays", "features");
  }

  default String getFeaturesCol() {
    return getOrDefault(featuresCol());
  }

  default T setFeaturesCol(String value) {
    return table().set(featuresCol(), value);
  }

  default Param<String> predictionCol() {
    return table().text("predictionCol", "gets the cluster, or -1 for noise", "prediction");
  }

  default String getPredictionCol() {
    return getOrDefault(predictionCol());
  }

  default T setPredictionCol(String value) {
    return table().set(predictionCol(), value);
  }

  default Param<String> probabilityCol() {
    return table()
        .text("probabilityCol", "gets how surely a row belongs to its cluster", "probability");
  }

  default String getProbabilityCol() {
    return getOrDefault(probabilityCol());
  }

  default T setProbabilityCol(String value) {
    return table().set(probabilityCol(), value);
  }

  default Param<String> outlierScoreCol() {
    return table().text("outlierScoreCol", "gets the GLOSH score, from 0 to 1", "outlierScore");
  }

  default String getOutlierScoreCol() {
    return getOrDefault(outlierScoreCol());
  }

  default T setOutlierScoreCol(String value) {
    return table().set(outlierScoreCol(), value);
  }
}
