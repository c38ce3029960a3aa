package dev.bellows.ml;

import dev.bellows.bridge.ClassificationModelShell;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.trees.model.ForestJson;
import dev.bellows.learn.trees.model.Link;
import dev.bellows.spark.learn.trees.Classes;
import dev.bellows.spark.learn.trees.ModelFiles;
import java.io.IOException;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.Path;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.ml.util.MLReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;
import scala.Tuple3;

/** What a {@link BoostedTreesClassifier} fits. */
public final class BoostedTreesClassificationModel
    extends ClassificationModelShell<BoostedTreesClassificationModel>
    implements BoostedTreesModel<BoostedTreesClassificationModel> {
  private static final long serialVersionUID = 1;

  private final ParamTable table = new ParamTable(this);
  private final Trained trained;

  BoostedTreesClassificationModel(String uid, Trained trained) {
    super(uid);
    this.trained = trained;
    params();
  }

  public static BoostedTreesClassificationModel fromXgboostJson(byte[] json) {
    return new BoostedTreesClassificationModel(
        Identifiable.randomUID("btc"),
        Trained.imported(ForestJson.read(json), Fitting.Task.CLASSIFICATION));
  }

  /** From a file of XGBoost's JSON, on any of Hadoop's file systems. */
  public static BoostedTreesClassificationModel importXgboost(String path) throws IOException {
    return fromXgboostJson(ModelFiles.of(SparkSession.active()).bytesOf(new Path(path)));
  }

  public static MLReader<BoostedTreesClassificationModel> read() {
    return ForestStore.reader(
        BoostedTreesClassificationModel.class, BoostedTreesClassificationModel::new);
  }

  public static BoostedTreesClassificationModel load(String path) {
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
  public int numClasses() {
    return Math.max(2, trained.forest().goal().outputs());
  }

  @Override
  public Vector predictRaw(Vector features) {
    float[] scores = trained.score(features, getMissing());
    return Vectors.dense(
        IntStream.range(0, numClasses())
            .mapToDouble(i -> Classes.score(scores, 0, 1, i))
            .toArray());
  }

  @Override
  public Vector raw2probabilityInPlace(Vector raw) {
    float[] scores = new float[raw.size()];
    for (int i = 0; i < scores.length; i++) {
      scores[i] = (float) raw.apply(i);
    }
    Link link = trained.forest().goal().objective().link;
    float[] values = Classes.outputsOf(link, Features.dense(1, scores.length, scores, 0));
    link.predict(values, values, 1, values.length);
    Arrays.setAll(raw.toArray(), i -> Classes.probability(values, 0, 1, i));
    return raw;
  }

  /** Spark's two methods of this name clash for javac, unless one raw method overrides both. */
  @Override
  @SuppressWarnings({"rawtypes", "unchecked"})
  public Tuple3 findSummaryModel() {
    return new Tuple3<>(this, getProbabilityCol(), getPredictionCol());
  }

  @Override
  public Dataset<Row> transform(Dataset<?> data) {
    return new Outputs(this, true).transform(data, trained);
  }

  @Override
  public StructType transformSchema(StructType schema) {
    return new Outputs(this, true).appendTo(schema, numClasses());
  }

  @Override
  public BoostedTreesClassificationModel copy(ParamMap extra) {
    return copyValues(new BoostedTreesClassificationModel(uid(), trained), extra)
        .setParent(parent());
  }
}
