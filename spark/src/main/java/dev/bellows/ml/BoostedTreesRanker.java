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

/** Boosted trees that order the rows of each group, in place of {@code XGBoostRanker}. */
public final class BoostedTreesRanker
    extends PredictorShell<BoostedTreesRanker, BoostedTreesRankerModel>
    implements BoostedTreesEstimator<BoostedTreesRanker> {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);

  public BoostedTreesRanker() {
    this(Identifiable.randomUID("btk"));
  }

  public BoostedTreesRanker(String uid) {
    super(uid);
    params();
  }

  /** Takes XGBoost's names, such as {@code max_depth}, and refuses any that it does not support. */
  public BoostedTreesRanker(Map<String, ?> values) {
    this();
    NamedValues.apply(values, this);
  }

  public BoostedTreesRanker(scala.collection.Map<String, ?> values) {
    this(CollectionConverters.asJava(values));
  }

  public static MLReader<BoostedTreesRanker> read() {
    return new DefaultParamsReader<>();
  }

  public static BoostedTreesRanker load(String path) {
    return read().load(path);
  }

  @Override
  public ParamTable table() {
    return table;
  }

  @Override
  public BoostedTreesRankerModel fit(Dataset<?> data) {
    return copyValues(train(data).setParent(this), ParamMap.empty());
  }

  @Override
  public BoostedTreesRankerModel train(Dataset<?> data) {
    return new BoostedTreesRankerModel(
        uid(), new Fitting(this, Fitting.Task.RANKING).fit(data, table.evalDataset));
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new Fitting(this, Fitting.Task.RANKING).transformSchema(schema);
  }

  @Override
  public BoostedTreesRanker copy(ParamMap extra) {
    return table.copy(extra);
  }
}
