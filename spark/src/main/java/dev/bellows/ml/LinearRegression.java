package dev.bellows.ml;

import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.sql.Dataset;

/** MLlib's linear regression, with one pass over the data for either solver. */
public final class LinearRegression extends org.apache.spark.ml.regression.LinearRegression {
  private static final long serialVersionUID = 1;

  public LinearRegression() {
    this(Identifiable.randomUID("linReg"));
  }

  public LinearRegression(String uid) {
    super(uid);
  }

  public static LinearRegression load(String path) {
    return (LinearRegression) read().load(path);
  }

  @Override
  public LinearRegressionModel train(Dataset<?> data) {
    return Fallback.fit(this, data, () -> LeastSquaresFit.of(this, data), () -> super.train(data));
  }

  @Override
  public LinearRegression copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public LinearRegression setMaxIter(int value) {
    return (LinearRegression) super.setMaxIter(value);
  }

  @Override
  public LinearRegression setAggregationDepth(int value) {
    return (LinearRegression) super.setAggregationDepth(value);
  }

  @Override
  public LinearRegression setFitIntercept(boolean value) {
    return (LinearRegression) super.setFitIntercept(value);
  }

  @Override
  public LinearRegression setStandardization(boolean value) {
    return (LinearRegression) super.setStandardization(value);
  }

  @Override
  public LinearRegression setRegParam(double value) {
    return (LinearRegression) super.setRegParam(value);
  }

  @Override
  public LinearRegression setElasticNetParam(double value) {
    return (LinearRegression) super.setElasticNetParam(value);
  }

  @Override
  public LinearRegression setTol(double value) {
    return (LinearRegression) super.setTol(value);
  }

  @Override
  public LinearRegression setEpsilon(double value) {
    return (LinearRegression) super.setEpsilon(value);
  }

  @Override
  public LinearRegression setMaxBlockSizeInMB(double value) {
    return (LinearRegression) super.setMaxBlockSizeInMB(value);
  }

  @Override
  public LinearRegression setSolver(String value) {
    return (LinearRegression) super.setSolver(value);
  }

  @Override
  public LinearRegression setLoss(String value) {
    return (LinearRegression) super.setLoss(value);
  }

  @Override
  public LinearRegression setWeightCol(String value) {
    return (LinearRegression) super.setWeightCol(value);
  }

  @Override
  public LinearRegression setFeaturesCol(String value) {
    return (LinearRegression) super.setFeaturesCol(value);
  }

  @Override
  public LinearRegression setLabelCol(String value) {
    return (LinearRegression) super.setLabelCol(value);
  }

  @Override
  public LinearRegression setPredictionCol(String value) {
    return (LinearRegression) super.setPredictionCol(value);
  }
}
