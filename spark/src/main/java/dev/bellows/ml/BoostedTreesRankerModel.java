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

/** What a {@link BoostedTreesRanker} fits. */
public final class BoostedTreesRankerModel extends PredictionModelShell<BoostedTreesRankerModel>
    implements BoostedTreesModel<BoostedTreesRankerModel> {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);
  private final Trained trained;

  BoostedTreesRankerModel(String uid, Trained trained) {
    super(uid);
    this.trained = trained;
    params();
  }

  public static BoostedTreesRankerModel fromXgboostJson(byte[] json) {
    return new BoostedTreesRankerModel(
        Identifiable.randomUID("btk"),
        Trained.imported(ForestJson.read(json), Fitting.Task.RANKING));
  }

  /** From a file of XGBoost's JSON, on any of Hadoop's file systems. */
  public static BoostedTreesRankerModel importXgboost(String path) throws IOException {
    return fromXgboostJson(ModelFiles.of(SparkSession.active()).bytesOf(new Path(path)));
  }

  public static MLReader<BoostedTreesRankerModel> read() {
    return ForestStore.reader(BoostedTreesRankerModel.class, BoostedTreesRankerModel::new);
  }

  public static BoostedTreesRankerModel load(String path) {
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
  public BoostedTreesRankerModel copy(ParamMap extra) {
    return copyValues(new BoostedTreesRankerModel(uid(), trained), extra).setParent(parent());
  }
}
