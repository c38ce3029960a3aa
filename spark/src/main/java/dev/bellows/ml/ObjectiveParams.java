package dev.bellows.ml;

import dev.bellows.learn.trees.loss.CustomMetric;
import dev.bellows.learn.trees.loss.CustomObjective;
import dev.bellows.learn.trees.model.Goal;
import org.apache.spark.ml.param.BooleanParam;
import org.apache.spark.ml.param.DoubleParam;
import org.apache.spark.ml.param.IntParam;
import org.apache.spark.ml.param.Param;

/** What boosting minimises and measures, under XGBoost's names. */
public interface ObjectiveParams<T> extends TabledParams {
  default Param<String> objective() {
    return table()
        .text(
            "objective",
            "the loss, by XGBoost's name; if empty, the usual one for the estimator and its labels",
            "");
  }

  default String getObjective() {
    return getOrDefault(objective());
  }

  default T setObjective(String value) {
    return table().set(objective(), value);
  }

  default IntParam numClass() {
    return table().whole("numClass", "the number of classes; 0 to count them", 0, 0);
  }

  default int getNumClass() {
    return (int) getOrDefault(numClass());
  }

  default T setNumClass(int value) {
    return table().set(numClass(), value);
  }

  default DoubleParam baseScore() {
    return table()
        .real(
            "baseScore",
            "the prediction to start from; if unset, it is estimated",
            null,
            value -> true);
  }

  default double getBaseScore() {
    return (double) getOrDefault(baseScore());
  }

  default T setBaseScore(double value) {
    return table().set(baseScore(), value);
  }

  default DoubleParam scalePosWeight() {
    return table()
        .real(
            "scalePosWeight",
            "multiplies the weight of the rows whose label is 1",
            1.0,
            value -> value >= 0);
  }

  default double getScalePosWeight() {
    return (double) getOrDefault(scalePosWeight());
  }

  default T setScalePosWeight(double value) {
    return table().set(scalePosWeight(), value);
  }

  default DoubleParam huberSlope() {
    return table()
        .real(
            "huberSlope",
            "where the pseudo-Huber loss turns from squared to absolute",
            1.0,
            value -> value > 0);
  }

  default double getHuberSlope() {
    return (double) getOrDefault(huberSlope());
  }

  default T setHuberSlope(double value) {
    return table().set(huberSlope(), value);
  }

  default DoubleParam quantileAlpha() {
    return table()
        .real(
            "quantileAlpha",
            "the quantile that reg:quantileerror predicts",
            0.5,
            value -> value >= 0 && value <= 1);
  }

  default double getQuantileAlpha() {
    return (double) getOrDefault(quantileAlpha());
  }

  default T setQuantileAlpha(double value) {
    return table().set(quantileAlpha(), value);
  }

  default DoubleParam tweedieVariancePower() {
    return table()
        .real(
            "tweedieVariancePower",
            "between 1 for Poisson and 2 for gamma",
            1.5,
            value -> value >= 1 && value < 2);
  }

  default double getTweedieVariancePower() {
    return (double) getOrDefault(tweedieVariancePower());
  }

  default T setTweedieVariancePower(double value) {
    return table().set(tweedieVariancePower(), value);
  }

  default Param<String> lambdarankPairMethod() {
    return table().text("lambdarankPairMethod", "how pairs of rows are chosen", "topk", "topk");
  }

  default String getLambdarankPairMethod() {
    return getOrDefault(lambdarankPairMethod());
  }

  default T setLambdarankPairMethod(String value) {
    return table().set(lambdarankPairMethod(), value);
  }

  default IntParam lambdarankNumPairPerSample() {
    return table()
        .whole(
            "lambdarankNumPairPerSample",
            "how many of a group's top rows are paired with all below them",
            Goal.RANKED_PAIRS,
            1);
  }

  default int getLambdarankNumPairPerSample() {
    return (int) getOrDefault(lambdarankNumPairPerSample());
  }

  default T setLambdarankNumPairPerSample(int value) {
    return table().set(lambdarankNumPairPerSample(), value);
  }

  default BooleanParam ndcgExpGain() {
    return table().flag("ndcgExpGain", "whether a row's gain is 2^label - 1, or its label", true);
  }

  default boolean getNdcgExpGain() {
    return (boolean) getOrDefault(ndcgExpGain());
  }

  default T setNdcgExpGain(boolean value) {
    return table().set(ndcgExpGain(), value);
  }

  default Param<String> evalMetric() {
    return table()
        .text(
            "evalMetric",
            "the metrics, by XGBoost's names and parted by commas; if empty, the objective's",
            "");
  }

  default String getEvalMetric() {
    return getOrDefault(evalMetric());
  }

  default T setEvalMetric(String value) {
    return table().set(evalMetric(), value);
  }

  default IntParam numEarlyStoppingRounds() {
    return table()
        .whole(
            "numEarlyStoppingRounds",
            "training stops once the last metric has not improved for so many rounds; 0 for never",
            0,
            0);
  }

  default int getNumEarlyStoppingRounds() {
    return (int) getOrDefault(numEarlyStoppingRounds());
  }

  default T setNumEarlyStoppingRounds(int value) {
    return table().set(numEarlyStoppingRounds(), value);
  }

  default BooleanParam maximizeEvaluationMetrics() {
    return table()
        .flag(
            "maximizeEvaluationMetrics",
            "whether a larger metric is better; if unset, the metric says",
            null);
  }

  default boolean getMaximizeEvaluationMetrics() {
    return (boolean) getOrDefault(maximizeEvaluationMetrics());
  }

  default T setMaximizeEvaluationMetrics(boolean value) {
    return table().set(maximizeEvaluationMetrics(), value);
  }

  default Param<CustomObjective> customObj() {
    return table()
        .function("customObj", "derivatives in place of the objective's", CustomObjective.class);
  }

  default CustomObjective getCustomObj() {
    return getOrDefault(customObj());
  }

  default T setCustomObj(CustomObjective value) {
    return table().set(customObj(), value);
  }

  default Param<CustomMetric> customEval() {
    return table().function("customEval", "a further metric, which comes last", CustomMetric.class);
  }

  default CustomMetric getCustomEval() {
    return getOrDefault(customEval());
  }

  default T setCustomEval(CustomMetric value) {
    return table().set(customEval(), value);
  }
}
