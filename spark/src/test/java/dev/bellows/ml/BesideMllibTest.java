package dev.bellows.ml;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.Model;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.clustering.KMeansModel;
import org.apache.spark.ml.feature.PCAModel;
import org.apache.spark.ml.feature.VectorSlicer;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerStageSubmitted;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** MLlib is the oracle. With Bellows off, the same estimator runs MLlib's code. */
@UsesSharedSpark
class BesideMllibTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "k=7",
        "k=5 initMode=random weightCol=weight",
        "k=4 distanceMeasure=cosine",
        "k=3 maxIter=2 featuresCol=sparse",
        "k=30 maxIter=6 seed=3"
      })
  void kMeansFindsTheSameCentres(String settings) {
    List<KMeansModel> both = fitBoth(new KMeans(), settings, rows(3));
    assertClose(
        both,
        model ->
            Arrays.stream(model.clusterCenters())
                .flatMapToDouble(centre -> Arrays.stream(centre.toArray()))
                .toArray());
    assertClose(
        both, model -> new double[] {model.summary().trainingCost(), model.summary().numIter()});
    assertThat(both.get(0).summary().clusterSizes())
        .isEqualTo(both.get(1).summary().clusterSizes());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      2; regParam=0
      2; regParam=0.05 elasticNetParam=0.5 weightCol=weight featuresCol=sparse
      2; regParam=0.05 standardization=false fitIntercept=false family=multinomial
      3; regParam=0 weightCol=weight
      3; regParam=0.02 elasticNetParam=0.7 standardization=false featuresCol=sparse
      """)
  void logisticRegressionTakesTheSameSteps(int classes, String settings) {
    List<LogisticRegressionModel> both =
        fitBoth(new LogisticRegression(), settings + " maxIter=12", rows(classes));
    assertClose(both, model -> model.coefficientMatrix().toArray());
    assertClose(both, model -> model.interceptVector().toArray());
    assertClose(both, model -> model.summary().objectiveHistory());
  }

  @ParameterizedTest
  @ValueSource(strings = {"features", "sparse"})
  void pcaFindsTheSameComponents(String column) throws IOException {
    new PCA().setK(4).setInputCol(column).setOutputCol("projected").save(folder + "/estimator");
    List<PCAModel> both = fitBoth(PCA.load(folder + "/estimator"), "k=4", rows(2));
    assertClose(both, model -> model.pc().values());
    assertClose(both, model -> model.explainedVariance().values());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "regParam=0",
        "regParam=0.1 weightCol=weight fitIntercept=false",
        "regParam=0.05 elasticNetParam=0.5 standardization=false maxIter=8",
        "solver=l-bfgs regParam=0.1 weightCol=weight maxIter=5",
        "solver=l-bfgs regParam=0.05 elasticNetParam=0.5 standardization=false fitIntercept=false maxIter=3"
      })
  void linearRegressionFindsTheSameLine(String settings) {
    Dataset<Row> rows =
        new VectorSlicer()
            .setIndices(new int[] {0, 1, 3, 5})
            .setInputCol("sparse")
            .setOutputCol("varying")
            .transform(rows(3));
    List<LinearRegressionModel> both =
        fitBoth(new LinearRegression().setFeaturesCol("varying"), settings, rows);
    assertClose(both, model -> model.coefficients().toArray());
    assertClose(both, model -> new double[] {model.intercept(), model.summary().r2()});
    assertClose(both, model -> model.summary().objectiveHistory());
    if (settings.equals("regParam=0")) {
      assertClose(both, model -> model.summary().coefficientStandardErrors());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"rank=5", "implicitPrefs=true alpha=2", "nonnegative=true"})
  void alsFindsTheSameFactors(String settings) {
    Dataset<Row> rows =
        SharedSpark.get()
            .range(6000)
            .selectExpr(
                "pmod(hash(id), 300) - 20 user",
                "pmod(hash(-id), 25) * 3 item",
                "pmod(hash(id, 1), 6) - 1.0 rating");
    List<float[]> both =
        fitBoth(new ALS().setMaxIter(2).setNumUserBlocks(9).setNumItemBlocks(2), settings, rows)
            .stream()
            .map(
                model ->
                    Sample.numbers(
                        model.userFactors().orderBy("id").union(model.itemFactors().orderBy("id")),
                        "features"))
            .toList();
    assertThat(both.get(0)).containsExactly(both.get(1), within(2e-3f));
  }

  @Test
  void unusualInputGivesWhatMllibGives() {
    Dataset<Row> rows = rows(2);
    for (Dataset<Row> odd :
        List.of(
            rows.limit(0),
            rows.withColumn("label", expr("if(id = 3, 0.5, label)")),
            rows.withColumn("features", expr("if(id = 3, null, features)")))) {
      Throwable stock =
          catchThrowable(
              () -> new org.apache.spark.ml.classification.LogisticRegression().fit(odd));
      assertThat(catchThrowable(() -> new LogisticRegression().fit(odd)))
          .isInstanceOf(stock.getClass());
    }
    assertThat(new LogisticRegression().fit(rows.withColumn("label", expr("1.0"))).intercept())
        .isInfinite();
  }

  /** Ours first. All its stages, and none of MLlib's, start within our own code. */
  private static <M extends Model<M>> List<M> fitBoth(
      Estimator<M> estimator, String settings, Dataset<Row> rows) {
    NamedValues.apply(
        Arrays.stream(settings.split(" "))
            .map(pair -> pair.split("=", 2))
            .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1])),
        estimator);
    List<M> models = new ArrayList<>();
    for (boolean enabled : new boolean[] {true, false}) {
      Set<String> sites = ConcurrentHashMap.newKeySet();
      SparkListener listener =
          new SparkListener() {
            @Override
            public void onStageSubmitted(SparkListenerStageSubmitted event) {
              sites.add(event.stageInfo().details());
            }
          };
      System.setProperty("spark.callstack.depth", "200");
      SparkContext context = rows.sparkSession().sparkContext();
      assertDoesNotThrow(() -> context.listenerBus().waitUntilEmpty());
      context.addSparkListener(listener);
      models.add(
          SharedSpark.with(
              Map.of(Settings.ENABLED, String.valueOf(enabled)),
              () -> estimator.copy(ParamMap.empty()).fit(rows)));
      assertDoesNotThrow(() -> context.listenerBus().waitUntilEmpty());
      context.removeSparkListener(listener);
      assertThat(sites).isNotEmpty();
      assertThat(sites).allMatch(stack -> stack.contains("inSessionOf") == enabled);
    }
    return models;
  }

  private static <M> void assertClose(List<M> both, Function<M, double[]> numbers) {
    double[] expected = numbers.apply(both.get(1));
    assertThat(numbers.apply(both.get(0)))
        .containsExactly(
            expected, within(1e-6 * Arrays.stream(expected).map(Math::abs).max().orElseThrow()));
  }

  /** With a constant feature, one that is mostly zero, and one far from the origin. */
  static Dataset<Row> rows(int classes) {
    SplittableRandom random = new SplittableRandom(classes);
    List<Row> all = new ArrayList<>();
    for (int id = 0; id < 900; id++) {
      int label = random.nextInt(classes);
      Vector features =
          Vectors.dense(
              new double[] {
                random.nextGaussian() + label,
                3 * random.nextGaussian() - label,
                0.1,
                random.nextInt(5) == 0 ? label + 1 : 0,
                100 + random.nextGaussian() / 2,
                random.nextDouble(),
                0
              });
      all.add(
          RowFactory.create(id, features, features.toSparse(), (double) label, (double) (id % 4)));
    }
    StructType schema =
        new StructType()
            .add("id", "int")
            .add("features", SQLDataTypes.VectorType())
            .add("sparse", SQLDataTypes.VectorType())
            .add("label", "double")
            .add("weight", "double");
    return SharedSpark.get().createDataFrame(all, schema);
  }
}
