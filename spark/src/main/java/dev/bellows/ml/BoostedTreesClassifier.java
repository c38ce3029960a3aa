package dev.bellows.ml;

import dev.bellows.bridge.ClassifierShell;
import java.util.Map;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.DefaultParamsReader;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Boosted trees that tell classes apart, in place of {@code XGBoostClassifier}. */
public final class BoostedTreesClassifier
    extends ClassifierShell<BoostedTreesClassifier, BoostedTreesClassificationModel>
    implements BoostedTreesEstimator<BoostedTreesClassifier> {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);

  public BoostedTreesClassifier() {
    this(Identifiable.randomUID("btc"));
  }

  public BoostedTreesClassifier(String uid) {
    super(uid);
    params();
  }

  /** Takes XGBoost's names, such as {@code max_depth}, and refuses any that it does not support. */
  public BoostedTreesClassifier(Map<String, ?> values) {
    this();
    NamedValues.apply(values, this);
  }

  public BoostedTreesClassifier(scala.collection.Map<String, ?> values) {
    this(CollectionConverters.asJava(values));
  }

  public static MLReader<BoostedTreesClassifier> read() {
    return new DefaultParamsReader<>();
  }

  public static BoostedTreesClassifier load(String path) {
    return read().load(path);
  }

  @Override
  public ParamTable table() {
    return table;
  }

  @Override
  public BoostedTreesClassificationModel fit(Dataset<?> data) {
    return copyValues(train(data).setParent(this), ParamMap.empty());
  }

  @Override
  public BoostedTreesClassificationModel train(Dataset<?> data) {
    return new BoostedTreesClassificationModel(
        uid(), new Fitting(this, Fitting.Task.CLASSIFICATION).fit(data, table.evalDataset));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new Fitting(this, Fitting.Task.CLASSIFICATION).transformSchema(schema);
  }

  @Override
  public BoostedTreesClassifier copy(ParamMap extra) {
    return table.copy(extra);
  }
}
