package dev.bellows.ml;

import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;

/**
 * The parameters of boosted trees, as XGBoost4J-Spark names them. Those here say how training runs.
 */
public interface BoostedTreesParams<T>
    extends GrowthParams<T>, ObjectiveParams<T>, ColumnParams<T> {
  default IntParam numRound() {
    return table().whole("numRound", "the rounds of boosting", 100, 1);
  }

  default int getNumRound() {
    return (int) getOrDefault(numRound());
  }

  default T setNumRound(int value) {
    return table().set(numRound(), value);
  }

  default IntParam numWorkers() {
    return table()
        .whole(
            "numWorkers",
            "the tasks that train together; if unset, as many as pay. The model is the same for any number",
            1,
            1);
  }

  default int getNumWorkers() {
    return (int) getOrDefault(numWorkers());
  }

  default T setNumWorkers(int value) {
    return table().set(numWorkers(), value);
  }

  default IntParam nthread() {
    return table().whole("nthread", "each worker's threads; 0 for spark.task.cpus", 0, 0);
  }

  default int getNthread() {
    return (int) getOrDefault(nthread());
  }

  default T setNthread(int value) {
    return table().set(nthread(), value);
  }

  default Param<String> checkpointPath() {
    return table()
        .text("checkpointPath", "a folder from which a restarted application resumes", "");
  }

  default String getCheckpointPath() {
    return getOrDefault(checkpointPath());
  }

  default T setCheckpointPath(String value) {
    return table().set(checkpointPath(), value);
  }

  default IntParam checkpointInterval() {
    return table()
        .whole(
            "checkpointInterval",
            "the rounds between two files in checkpointPath; -1 for no files",
            10,
            -1);
  }

  default int getCheckpointInterval() {
    return (int) getOrDefault(checkpointInterval());
  }

  default T setCheckpointInterval(int value) {
    return table().set(checkpointInterval(), value);
  }

  default Param<String> device() {
    return table()
        .text(
            "device",
            "cpu keeps off the GPU; otherwise spark.bellows.device decides",
            "auto",
            "auto",
            "cpu",
            "cuda",
            "gpu");
  }

  default String getDevice() {
    return getOrDefault(device());
  }

  default T setDevice(String value) {
    return table().set(device(), value);
  }

  default Param<String> booster() {
    return table().text("booster", "what each round adds", "gbtree", "gbtree");
  }

  default String getBooster() {
    return getOrDefault(booster());
  }

  default T setBooster(String value) {
    return table().set(booster(), value);
  }

  default Param<String> treeMethod() {
    return table()
        .text(
            "treeMethod",
            "how splits are found, which is always by histograms",
            "auto",
            "auto",
            "hist",
            "gpu_hist");
  }

  default String getTreeMethod() {
    return getOrDefault(treeMethod());
  }

  default T setTreeMethod(String value) {
    return table().set(treeMethod(), value);
  }

  default Param<String> samplingMethod() {
    return table().text("samplingMethod", "how rows are sampled", "uniform", "uniform");
  }

  default String getSamplingMethod() {
    return getOrDefault(samplingMethod());
  }

  default T setSamplingMethod(String value) {
    return table().set(samplingMethod(), value);
  }

  default IntParam verbosity() {
    return table().whole("verbosity", "has no effect: Spark's logging applies", 1, 0);
  }

  default int getVerbosity() {
    return (int) getOrDefault(verbosity());
  }

  default T setVerbosity(int value) {
    return table().set(verbosity(), value);
  }

  default IntParam inferBatchSize() {
    return table()
        .whole(
            "inferBatchSize",
            "has no effect: rows are scored in the batches of the query",
            32768,
            1);
  }

  default int getInferBatchSize() {
    return (int) getOrDefault(inferBatchSize());
  }

  default T setInferBatchSize(int value) {
    return table().set(inferBatchSize(), value);
  }

  default BooleanParam forceRepartition() {
    return table()
        .flag("forceRepartition", "has no effect: workers always get equal shares", false);
  }

  default boolean getForceRepartition() {
    return (boolean) getOrDefault(forceRepartition());
  }

  default T setForceRepartition(boolean value) {
    return table().set(forceRepartition(), value);
  }
}
