package dev.bellows.ml;

import org.apache.spark.ml.PredictorParams;
import org.apache.spark.ml.param.FloatParam;
import org.apache.spark.ml.param.Param;
import org.apache.spark.ml.param.StringArrayParam;
import org.apache.spark.ml.param.shared.HasWeightCol;

/** The columns that boosted trees read and write. */
public interface ColumnParams<T> extends TabledParams, PredictorParams, HasWeightCol {
  default StringArrayParam featuresCols() {
    return table().texts("featuresCols", "columns of numbers, in place of featuresCol");
  }

  default String[] getFeaturesCols() {
    return getOrDefault(featuresCols());
  }

  default T setFeaturesCols(String[] value) {
    return table().set(featuresCols(), value);
  }

  default StringArrayParam featureNames() {
    return table().texts("featureNames", "a name for each feature");
  }

  default String[] getFeatureNames() {
    return getOrDefault(featureNames());
  }

  default T setFeatureNames(String[] value) {
    return table().set(featureNames(), value);
  }

  default StringArrayParam featureTypes() {
    return table().texts("featureTypes", "for each feature, c if it is categorical, or else q");
  }

  default String[] getFeatureTypes() {
    return getOrDefault(featureTypes());
  }

  default T setFeatureTypes(String[] value) {
    return table().set(featureTypes(), value);
  }

  default FloatParam missing() {
    return table()
        .single("missing", "the value that stands for a missing one, beside NaN", Float.NaN);
  }

  default float getMissing() {
    return (float) getOrDefault(missing());
  }

  default T setMissing(float value) {
    return table().set(missing(), value);
  }

  default Param<String> baseMarginCol() {
    return table().text("baseMarginCol", "each row's starting scores, in place of baseScore", "");
  }

  default String getBaseMarginCol() {
    return getOrDefault(baseMarginCol());
  }

  default T setBaseMarginCol(String value) {
    return table().set(baseMarginCol(), value);
  }

  default Param<String> groupCol() {
    return table().text("groupCol", "tells the rows that a ranker orders together", "");
  }

  default String getGroupCol() {
    return getOrDefault(groupCol());
  }

  default T setGroupCol(String value) {
    return table().set(groupCol(), value);
  }

  default Param<String> leafPredictionCol() {
    return table().text("leafPredictionCol", "gets each row's leaf in each tree", "");
  }

  default String getLeafPredictionCol() {
    return getOrDefault(leafPredictionCol());
  }

  default T setLeafPredictionCol(String value) {
    return table().set(leafPredictionCol(), value);
  }

  default Param<String> contribPredictionCol() {
    return table().text("contribPredictionCol", "gets each row's SHAP values", "");
  }

  default String getContribPredictionCol() {
    return getOrDefault(contribPredictionCol());
  }

  default T setContribPredictionCol(String value) {
    return table().set(contribPredictionCol(), value);
  }

  default T setFeaturesCol(String[] value) {
    return setFeaturesCols(value);
  }

  default T setWeightCol(String value) {
    return table().set(weightCol(), value);
  }
}
