package dev.bellows.ml;

import dev.bellows.spark.learn.input.InstanceSet;
import dev.bellows.spark.learn.mllib.KMeansStart;
import dev.bellows.spark.learn.mllib.Lloyd;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.clustering.KMeansModel;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.Identifiable;
import org.apache.spark.mllib.linalg.Vector;
import org.apache.spark.mllib.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.util.random.XORShiftRandom;

/**
 * MLlib's k-means, from the same start for the same seed, with exact steps that skip most
 * distances.
 */
public final class KMeans extends org.apache.spark.ml.clustering.KMeans {
  private static final long serialVersionUID = 1;

  public KMeans() {
    this(Identifiable.randomUID("kmeans"));
  }

  public KMeans(String uid) {
    super(uid);
  }

  public static KMeans load(String path) {
    return (KMeans) read().load(path);
  }

  @Override
  public KMeansModel fit(Dataset<?> data) {
    transformSchema(data.schema());
    return Fallback.fit(this, data, () -> cluster(data), () -> super.fit(data));
  }

  private KMeansModel cluster(Dataset<?> data) {
    Fallback.require(
        List.of("euclidean", "cosine").contains(getDistanceMeasure()) && getMaxIter() > 0,
        "The distance is unknown, or maxIter is 0.");
    boolean cosine = getDistanceMeasure().equals("cosine");
    InstanceSet.Source source =
        new InstanceSet.Source(
            getFeaturesCol(),
            "",
            Fallback.weightColumn(this),
            cosine ? InstanceSet.Form.UNIT : InstanceSet.Form.DENSE,
            false);
    try (InstanceSet<Boolean> set = InstanceSet.read(data, source, (found, pile) -> true)) {

      KMeansStart start =
          new KMeansStart(set, cosine, getK(), new XORShiftRandom(getSeed()).nextInt());
      Lloyd lloyd = new Lloyd(set, cosine);
      Lloyd.Result result =
          lloyd.run(
              getInitMode().equals("random") ? start.random() : start.parallel(getInitSteps()),
              getMaxIter(),
              getTol());
      Vector[] centres =
          IntStream.range(0, result.centres().count())
              .mapToObj(i -> Vectors.dense(result.centres().range(i, i + 1).values()))
              .toArray(Vector[]::new);
      var fitted =
          new org.apache.spark.mllib.clustering.KMeansModel(
              centres, getDistanceMeasure(), result.cost(), result.steps());
      KMeansModel model =
          copyValues(new KMeansModel(uid(), fitted).setParent(this), ParamMap.empty());
      model.createSummary(model.transform(data), result.steps(), result.cost());
      return model;
    }
  }

  @Override
  public KMeans copy(ParamMap extra) {
    return defaultCopy(extra);
  }

  @Override
  public KMeans setK(int value) {
    return (KMeans) super.setK(value);
  }

  @Override
  public KMeans setInitSteps(int value) {
    return (KMeans) super.setInitSteps(value);
  }

  @Override
  public KMeans setMaxIter(int value) {
    return (KMeans) super.setMaxIter(value);
  }

  @Override
  public KMeans setSeed(long value) {
    return (KMeans) super.setSeed(value);
  }

  @Override
  public KMeans setTol(double value) {
    return (KMeans) super.setTol(value);
  }

  @Override
  public KMeans setMaxBlockSizeInMB(double value) {
    return (KMeans) super.setMaxBlockSizeInMB(value);
  }

  @Override
  public KMeans setFeaturesCol(String value) {
    return (KMeans) super.setFeaturesCol(value);
  }

  @Override
  public KMeans setPredictionCol(String value) {
    return (KMeans) super.setPredictionCol(value);
  }

  @Override
  public KMeans setInitMode(String value) {
    return (KMeans) super.setInitMode(value);
  }

  @Override
  public KMeans setDistanceMeasure(String value) {
    return (KMeans) super.setDistanceMeasure(value);
  }

  @Override
  public KMeans setWeightCol(String value) {
    return (KMeans) super.setWeightCol(value);
  }

  @Override
  public KMeans setSolver(String value) {
    return (KMeans) super.setSolver(value);
  }
}
