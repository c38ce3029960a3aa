package dev.bellows.ml;

import dev.bellows.bridge.PredictionModelShell;
import dev.bellows.learn.trees.model.ForestJson;
import dev.bellows.spark.learn.trees.ModelFiles;
import java.io.IOException;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/** What a {@link BoostedTreesRegressor} fits. */
public final class BoostedTreesRegressionModel
    extends PredictionModelShell<BoostedTreesRegressionModel>
    implements BoostedTreesModel<BoostedTreesRegressionModel> {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);
  private final Trained trained;

  BoostedTreesRegressionModel(String uid, Trained trained) {
    super(uid);
    this.trained = trained;
    params();
  }

  public static BoostedTreesRegressionModel fromXgboostJson(byte[] json) {
    return new BoostedTreesRegressionModel(
        Identifiable.randomUID("btr"),
        Trained.imported(ForestJson.read(json), Fitting.Task.REGRESSION));
  }

  /** From a file of XGBoost's JSON, on any of Hadoop's file systems. */
  public static BoostedTreesRegressionModel importXgboost(String path) throws IOException {
    return fromXgboostJson(ModelFiles.of(SparkSession.active()).bytesOf(new Path(path)));
  }

  public static MLReader<BoostedTreesRegressionModel> read() {
    return ForestStore.reader(BoostedTreesRegressionModel.class, BoostedTreesRegressionModel::new);
  }

  public static BoostedTreesRegressionModel load(String path) {
    return read().load(path);
  }

  @Override
  public ParamTable table() {
    return table;
  }

  @Override
  public Trained trained() {
    return trained;
  }

  @Override
  public int numFeatures() {
    return trained.forest().schema().width();
  }

  @Override
  public double predict(Vector features) {
    return trained.predict(features, getMissing());
  }

  @Override
  public Dataset<Row> transform(Dataset<?> data) {
    return new Outputs(this, false).transform(data, trained);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new Outputs(this, false).appendTo(schema, 0);
  }

  @Override
  public BoostedTreesRegressionModel copy(ParamMap extra) {
    return copyValues(new BoostedTreesRegressionModel(uid(), trained), extra).setParent(parent());
  }
}
