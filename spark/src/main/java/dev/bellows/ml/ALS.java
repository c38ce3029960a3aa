package dev.bellows.ml;

import dev.bellows.learn.als.HalfStep;
import dev.bellows.spark.learn.mllib.Factoring;
import dev.bellows.spark.learn.mllib.RatingParts;
import java.util.stream.Stream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.recommendation.ALSModel;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.storage.StorageLevel;
import scala.Tuple2;

/** MLlib's ALS, from the same start for the same seed, with its sums as matrix products. */
public final class ALS extends org.apache.spark.ml.recommendation.ALS {
  private static final long serialVersionUID = 1;

  /** Below this, products summed as floats could make the equations singular. */
  private static final double LEAST_PENALTY = 1e-4;

  private static final StructType FACTORS =
      new StructType()
          .add("id", DataTypes.IntegerType, false)
          .add("features", DataTypes.createArrayType(DataTypes.FloatType, false));

  public ALS() {
    this(Identifiable.randomUID("als"));
  }

  public ALS(String uid) {
    super(uid);
  }

  public static ALS load(String path) {
    return (ALS) read().load(path);
  }

  @Override
  public ALSModel fit(Dataset<?> data) {
    transformSchema(data.schema());
    return Fallback.fit(this, data, () -> factor(data), () -> super.fit(data));
  }

  private ALSModel factor(Dataset<?> data) {
    boolean checkpoints =
        data.sparkSession().sparkContext().getCheckpointDir().isDefined()
            && getCheckpointInterval() != -1
            && getMaxIter() > getCheckpointInterval();
    Fallback.require(
        getMaxIter() > 0 && getRegParam() >= LEAST_PENALTY && !checkpoints,
        "It has no rounds, a regParam below " + LEAST_PENALTY + ", or checkpoints.");
    Column rating = getRatingCol().isEmpty() ? functions.lit(1) : functions.col(getRatingCol());
    Dataset<Row> rows =
        data.select(
            Stream.of(functions.col(getUserCol()), functions.col(getItemCol()), rating)
                .map(column -> column.cast("double"))
                .toArray(Column[]::new));
    HalfStep step = new HalfStep(getRank(), getRegParam(), getImplicitPrefs(), getAlpha());
    try (RatingParts parts = RatingParts.read(rows);
        Factoring factoring =
            new Factoring(
                parts,
                getNumUserBlocks(),
                getNumItemBlocks(),
                step,
                getNonnegative(),
                StorageLevel.fromString(getIntermediateStorageLevel()))) {
      Factoring.Result result = factoring.run(getMaxIter(), getSeed());
      ALSModel model =
          new ALSModel(
              uid(), getRank(), frameOf(data, result.users()), frameOf(data, result.items()));
      return copyValues(model.setBlockSize(getBlockSize()).setParent(this), ParamMap.empty());
    }
  }

  private Dataset<Row> frameOf(Dataset<?> data, JavaRDD<Tuple2<Integer, float[]>> factors) {
    factors.persist(StorageLevel.fromString(getFinalStorageLevel())).count();
    return data.sparkSession()
        .createDataFrame(
            factors.map(factor -> RowFactory.create(factor._1(), factor._2())), FACTORS);
  }

  @Override
  public ALS copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public ALS setRank(int value) {
    return (ALS) super.setRank(value);
  }

  @Override
  public ALS setNumUserBlocks(int value) {
    return (ALS) super.setNumUserBlocks(value);
  }

  @Override
  public ALS setNumItemBlocks(int value) {
    return (ALS) super.setNumItemBlocks(value);
  }

  @Override
  public ALS setNumBlocks(int value) {
    return (ALS) super.setNumBlocks(value);
  }

  @Override
  public ALS setMaxIter(int value) {
    return (ALS) super.setMaxIter(value);
  }

  @Override
  public ALS setCheckpointInterval(int value) {
    return (ALS) super.setCheckpointInterval(value);
  }

  @Override
  public ALS setBlockSize(int value) {
    return (ALS) super.setBlockSize(value);
  }

  @Override
  public ALS setSeed(long value) {
    return (ALS) super.setSeed(value);
  }

  @Override
  public ALS setImplicitPrefs(boolean value) {
    return (ALS) super.setImplicitPrefs(value);
  }

  @Override
  public ALS setNonnegative(boolean value) {
    return (ALS) super.setNonnegative(value);
  }

  @Override
  public ALS setAlpha(double value) {
    return (ALS) super.setAlpha(value);
  }

  @Override
  public ALS setRegParam(double value) {
    return (ALS) super.setRegParam(value);
  }

  @Override
  public ALS setUserCol(String value) {
    return (ALS) super.setUserCol(value);
  }

  @Override
  public ALS setItemCol(String value) {
    return (ALS) super.setItemCol(value);
  }

  @Override
  public ALS setRatingCol(String value) {
    return (ALS) super.setRatingCol(value);
  }

  @Override
  public ALS setPredictionCol(String value) {
    return (ALS) super.setPredictionCol(value);
  }

  @Override
  public ALS setIntermediateStorageLevel(String value) {
    return (ALS) super.setIntermediateStorageLevel(value);
  }

  @Override
  public ALS setFinalStorageLevel(String value) {
    return (ALS) super.setFinalStorageLevel(value);
  }

  @Override
  public ALS setColdStartStrategy(String value) {
    return (ALS) super.setColdStartStrategy(value);
  }
}
