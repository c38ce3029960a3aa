package dev.bellows.ml;

import dev.bellows.bridge.PredictorShell;
import java.util.Map;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Boosted trees that predict a number, in place of {@code XGBoostRegressor}. */
public final class BoostedTreesRegressor
    extends PredictorShell<BoostedTreesRegressor, BoostedTreesRegressionModel>
    implements BoostedTreesEstimator<BoostedTreesRegressor> {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);

  public BoostedTreesRegressor() {
    this(Identifiable.randomUID("btr"));
  }

  public BoostedTreesRegressor(String uid) {
    super(uid);
    params();
  }

  /** Takes XGBoost's names, such as {@code max_depth}, and refuses any that it does not support. */
  public BoostedTreesRegressor(Map<String, ?> values) {
    this();
    NamedValues.apply(values, this);
  }

  public BoostedTreesRegressor(scala.collection.Map<String, ?> values) {
    this(CollectionConverters.asJava(values));
  }

  public static MLReader<BoostedTreesRegressor> read() {
    return new DefaultParamsReader<>();
  }

  public static BoostedTreesRegressor load(String path) {
    return read().load(path);
  }

  @Override
  public ParamTable table() {
    return table;
  }

  @Override
  public BoostedTreesRegressionModel fit(Dataset<?> data) {
    return copyValues(train(data).setParent(this), ParamMap.empty());
  }

  @Override
  public BoostedTreesRegressionModel train(Dataset<?> data) {
    return new BoostedTreesRegressionModel(
        uid(), new Fitting(this, Fitting.Task.REGRESSION).fit(data, table.evalDataset));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new Fitting(this, Fitting.Task.REGRESSION).transformSchema(schema);
  }

  @Override
  public BoostedTreesRegressor copy(ParamMap extra) {
    return table.copy(extra);
  }
}
