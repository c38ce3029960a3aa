package dev.bellows.ml;

import java.util.Arrays;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntArrayParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.LongParam;
import org.apache.spark.ml.param.Param;

/** How trees grow, under XGBoost's names. */
public interface GrowthParams<T> extends TabledParams {
  default DoubleParam eta() {
    return table()
        .real("eta", "the share of each tree that is added to the model", 0.3, value -> value >= 0);
  }

  default double getEta() {
    return (double) getOrDefault(eta());
  }

  default T setEta(double value) {
    return table().set(eta(), value);
  }

  default DoubleParam gamma() {
    return table()
        .real("gamma", "the least gain for which a node is split", 0.0, value -> value >= 0);
  }

  default double getGamma() {
    return (double) getOrDefault(gamma());
  }

  default T setGamma(double value) {
    return table().set(gamma(), value);
  }

  default DoubleParam lambda() {
    return table().real("lambda", "the L2 penalty on leaves' weights", 1.0, value -> value >= 0);
  }

  default double getLambda() {
    return (double) getOrDefault(lambda());
  }

  default T setLambda(double value) {
    return table().set(lambda(), value);
  }

  default DoubleParam alpha() {
    return table().real("alpha", "the L1 penalty on leaves' weights", 0.0, value -> value >= 0);
  }

  default double getAlpha() {
    return (double) getOrDefault(alpha());
  }

  default T setAlpha(double value) {
    return table().set(alpha(), value);
  }

  default DoubleParam minChildWeight() {
    return table()
        .real("minChildWeight", "the least sum of hessians in a child", 1.0, value -> value >= 0);
  }

  default double getMinChildWeight() {
    return (double) getOrDefault(minChildWeight());
  }

  default T setMinChildWeight(double value) {
    return table().set(minChildWeight(), value);
  }

  default DoubleParam maxDeltaStep() {
    return table()
        .real(
            "maxDeltaStep",
            "the most that a leaf's weight may be; 0 for no limit",
            0.0,
            value -> value >= 0);
  }

  default double getMaxDeltaStep() {
    return (double) getOrDefault(maxDeltaStep());
  }

  default T setMaxDeltaStep(double value) {
    return table().set(maxDeltaStep(), value);
  }

  default IntParam maxDepth() {
    return table().whole("maxDepth", "the most levels of splits; 0 for no limit", 6, 0);
  }

  default int getMaxDepth() {
    return (int) getOrDefault(maxDepth());
  }

  default T setMaxDepth(int value) {
    return table().set(maxDepth(), value);
  }

  default IntParam maxLeaves() {
    return table().whole("maxLeaves", "the most leaves of a tree; 0 for no limit", 0, 0);
  }

  default int getMaxLeaves() {
    return (int) getOrDefault(maxLeaves());
  }

  default T setMaxLeaves(int value) {
    return table().set(maxLeaves(), value);
  }

  default Param<String> growPolicy() {
    return table()
        .text(
            "growPolicy",
            "whether the shallowest node is split first, or the best",
            "depthwise",
            "depthwise",
            "lossguide");
  }

  default String getGrowPolicy() {
    return getOrDefault(growPolicy());
  }

  default T setGrowPolicy(String value) {
    return table().set(growPolicy(), value);
  }

  default IntParam maxBins() {
    return table().whole("maxBins", "the most bins that a feature's values are put in", 256, 2);
  }

  default int getMaxBins() {
    return (int) getOrDefault(maxBins());
  }

  default T setMaxBins(int value) {
    return table().set(maxBins(), value);
  }

  default IntParam numParallelTree() {
    return table().whole("numParallelTree", "the trees that are averaged in each round", 1, 1);
  }

  default int getNumParallelTree() {
    return (int) getOrDefault(numParallelTree());
  }

  default T setNumParallelTree(int value) {
    return table().set(numParallelTree(), value);
  }

  default DoubleParam subsample() {
    return table()
        .real(
            "subsample",
            "the share of the rows that each tree sees",
            1.0,
            value -> value > 0 && value <= 1);
  }

  default double getSubsample() {
    return (double) getOrDefault(subsample());
  }

  default T setSubsample(double value) {
    return table().set(subsample(), value);
  }

  default DoubleParam colsampleBytree() {
    return table()
        .real(
            "colsampleBytree",
            "the share of the features for each tree",
            1.0,
            value -> value > 0 && value <= 1);
  }

  default double getColsampleBytree() {
    return (double) getOrDefault(colsampleBytree());
  }

  default T setColsampleBytree(double value) {
    return table().set(colsampleBytree(), value);
  }

  default DoubleParam colsampleBylevel() {
    return table()
        .real(
            "colsampleBylevel",
            "the share of a tree's features for each level",
            1.0,
            value -> value > 0 && value <= 1);
  }

  default double getColsampleBylevel() {
    return (double) getOrDefault(colsampleBylevel());
  }

  default T setColsampleBylevel(double value) {
    return table().set(colsampleBylevel(), value);
  }

  default DoubleParam colsampleBynode() {
    return table()
        .real(
            "colsampleBynode",
            "the share of a level's features for each node",
            1.0,
            value -> value > 0 && value <= 1);
  }

  default double getColsampleBynode() {
    return (double) getOrDefault(colsampleBynode());
  }

  default T setColsampleBynode(double value) {
    return table().set(colsampleBynode(), value);
  }

  default IntParam maxCatToOnehot() {
    return table()
        .whole("maxCatToOnehot", "a feature with fewer categories splits one from the rest", 4, 1);
  }

  default int getMaxCatToOnehot() {
    return (int) getOrDefault(maxCatToOnehot());
  }

  default T setMaxCatToOnehot(int value) {
    return table().set(maxCatToOnehot(), value);
  }

  default IntParam maxCatThreshold() {
    return table().whole("maxCatThreshold", "the most categories that a split sets apart", 64, 1);
  }

  default int getMaxCatThreshold() {
    return (int) getOrDefault(maxCatThreshold());
  }

  default T setMaxCatThreshold(int value) {
    return table().set(maxCatThreshold(), value);
  }

  default IntArrayParam monotoneConstraints() {
    return table()
        .wholes(
            "monotoneConstraints",
            "for each feature: 1 if the score must not fall as it rises, -1 for the reverse, or 0",
            values -> Arrays.stream(values).allMatch(value -> value >= -1 && value <= 1));
  }

  default int[] getMonotoneConstraints() {
    return getOrDefault(monotoneConstraints());
  }

  default T setMonotoneConstraints(int[] value) {
    return table().set(monotoneConstraints(), value);
  }

  default Param<String> interactionConstraints() {
    return table()
        .text(
            "interactionConstraints",
            "the groups of features that may share a path, such as [[0, 1], [2, 3]]",
            "");
  }

  default String getInteractionConstraints() {
    return getOrDefault(interactionConstraints());
  }

  default T setInteractionConstraints(String value) {
    return table().set(interactionConstraints(), value);
  }

  default LongParam seed() {
    return table().large("seed", "seeds the samples of rows and features", 0);
  }

  default long getSeed() {
    return (long) getOrDefault(seed());
  }

  default T setSeed(long value) {
    return table().set(seed(), value);
  }
}
