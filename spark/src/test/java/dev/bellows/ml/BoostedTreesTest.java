package dev.bellows.ml;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.learn.trees.loss.CustomObjective;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkContext;
import org.apache.spark.ml.Pipeline;
import org.apache.spark.ml.PipelineModel;
import org.apache.spark.ml.PipelineStage;
import org.apache.spark.ml.classification.OneVsRest;
import org.apache.spark.ml.evaluation.MulticlassClassificationEvaluator;
import org.apache.spark.ml.feature.VectorAssembler;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.tuning.CrossValidator;
import org.apache.spark.ml.tuning.CrossValidatorModel;
import org.apache.spark.ml.tuning.ParamGridBuilder;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@UsesSharedSpark
public class BoostedTreesTest {
  private static final AtomicInteger CALLS = new AtomicInteger();
  private static volatile int callsBeforeFailing = Integer.MAX_VALUE;

  @TempDir Path folder;

  /** The squared error, which counts its calls, and may fail. */
  public static final class Squared implements CustomObjective {
    private static final long serialVersionUID = 1;

    @Override
    public void differentiate(
        double[] scores, double label, double[] gradients, double[] hessians) {
      gradients[0] =
          CALLS.incrementAndGet() > callsBeforeFailing
              ? Double.NaN
              : (float) scores[0] - (float) label;
      hessians[0] = 1;
    }
  }

  @Test
  void worksInPipelinesThatAreTunedAndSaved() throws IOException {
    Dataset<Row> rows =
        Sample.suiting("multi", 400, 1, true)
            .frame()
            .selectExpr("array[0] a", "array[1] b", "array[5] c", "label");
    BoostedTreesClassifier trees =
        new BoostedTreesClassifier().setNumRound(5).setMonotoneConstraints(new int[] {0});
    Pipeline pipeline =
        new Pipeline()
            .setStages(
                new PipelineStage[] {
                  new VectorAssembler()
                      .setInputCols(new String[] {"a", "b", "c"})
                      .setOutputCol("features"),
                  trees
                });
    CrossValidator tuning =
        new CrossValidator()
            .setEstimator(pipeline)
            .setEvaluator(new MulticlassClassificationEvaluator())
            .setNumFolds(2)
            .setParallelism(2)
            .setEstimatorParamMaps(
                new ParamGridBuilder().addGrid(trees.eta(), new double[] {0, 0.3}).build());
    tuning.save(folder + "/tuning");
    CrossValidatorModel tuned = CrossValidator.load(folder + "/tuning").fit(rows);
    assertThat(tuned.avgMetrics()[1]).isGreaterThan(tuned.avgMetrics()[0] + 0.1);
    tuned.save(folder + "/model");
    CrossValidatorModel loaded = CrossValidatorModel.load(folder + "/model");
    assertThat(loaded.transform(rows).collectAsList())
        .isEqualTo(tuned.transform(rows).collectAsList());
    BoostedTreesClassificationModel best =
        (BoostedTreesClassificationModel) ((PipelineModel) loaded.bestModel()).stages()[1];
    assertThat(best.getEta()).isEqualTo(0.3);
    assertThat(best.summary().trainObjectiveHistory()).hasSize(5);
    assertThat(best.transform(tuned.transform(rows).select("features")).schema())
        .isEqualTo(best.transformSchema(tuned.transform(rows).select("features").schema()));
    assertThat(
            new OneVsRest()
                .setClassifier(trees)
                .fit(tuned.transform(rows).select("features", "label"))
                .numClasses())
        .isEqualTo(3);
  }

  @Test
  void scoresAsColumnsAndAsSparksRows() {
    Sample.suiting("logistic", 300, 2, true).frame().write().parquet(folder + "/rows");
    Dataset<Row> rows = SharedSpark.get().read().parquet(folder + "/rows");
    BoostedTreesClassificationModel model =
        new BoostedTreesClassifier()
            .setNumRound(3)
            .setLeafPredictionCol("leaves")
            .setContribPredictionCol("shares")
            .fit(rows)
            .setThresholds(new double[] {0.9, 0.1});
    Dataset<Row> withNulls = rows.withColumn("features", expr("if(id % 50 = 1, null, features)"));
    assertThat(Outcome.compare(() -> model.transform(withNulls)).names())
        .contains("BellowsProject")
        .doesNotContain("Project");
    for (Row row : model.transform(withNulls).collectAsList()) {
      Vector features = row.getAs("features");
      assertThat(row.<Double>getAs("prediction"))
          .isEqualTo(features == null ? null : model.predict(features));
      assertThat(row.<Vector>getAs("probability"))
          .isEqualTo(features == null ? null : model.predictProbability(features));
    }
    assertThatThrownBy(
            () -> model.transform(rows.selectExpr("slice(array, 1, 2) features")).collect())
        .hasMessageContaining("must be 6 in each row, and a row has 2");
  }

  @Test
  void stopsEarlyAndKeepsTheBestRound() throws IOException {
    Dataset<Row> rows = Sample.suiting("", 300, 3, true).frame();
    BoostedTreesRegressor estimator =
        new BoostedTreesRegressor()
            .setEta(0.8)
            .setNumEarlyStoppingRounds(4)
            .setEvalDataset(Sample.suiting("", 300, 4, true).frame());
    estimator.copy(ParamMap.empty()).fit(rows).save(folder + "/model");
    BoostedTreesRegressionModel model = BoostedTreesRegressionModel.load(folder + "/model");
    double[] history = model.summary().validationObjectiveHistory();
    int best = model.summary().bestIteration();
    assertThat(history).hasSize(best + 5);
    assertThat(history[best]).isEqualTo(Arrays.stream(history).min().orElseThrow());
    assertThat(predictions(model, rows))
        .isEqualTo(
            predictions(
                new BoostedTreesRegressor().setEta(0.8).setNumRound(best + 1).fit(rows), rows));
  }

  @Test
  void marginsCarryOnFromAnotherModel() {
    Dataset<Row> rows = Sample.suiting("", 300, 5, true).frame();
    Dataset<Row> started =
        new BoostedTreesRegressor()
            .setNumRound(2)
            .setPredictionCol("start")
            .fit(rows)
            .transform(rows);
    assertThat(
            predictions(
                new BoostedTreesRegressor().setNumRound(2).setBaseMarginCol("start").fit(started),
                started))
        .isEqualTo(predictions(new BoostedTreesRegressor().setNumRound(4).fit(rows), rows));
  }

  @Test
  void aLaterRunResumesOnlyFromItsOwnCheckpoint() throws IOException {
    Dataset<Row> rows = Sample.suiting("", 100, 6, true).frame();
    BoostedTreesRegressor estimator =
        new BoostedTreesRegressor().setNumRound(10).setCheckpointPath(folder + "/checkpoints");
    float[] expected = predictions(estimator.fit(rows), rows);
    estimator.setCustomObj(new Squared()).save(folder + "/estimator");
    assertThatThrownBy(() -> roundsOf(estimator, rows, 700))
        .hasMessageContaining("gradient or a hessian of NaN");
    assertThat(roundsOf(estimator.copy(ParamMap.empty()).setEta(0.2), rows, 5000)).isEqualTo(10);
    assertThat(roundsOf(estimator, rows.withColumn("label", expr("label + int(id = 5)")), 5000))
        .isEqualTo(10);
    CALLS.set(0);
    assertThat(
            predictions(
                BoostedTreesRegressor.load(folder + "/estimator")
                    .setNumWorkers(2)
                    .fit(rows.repartition(3)),
                rows))
        .isEqualTo(expected);
    assertThat(CALLS).hasValue(300);
    assertThat(folder.resolve("checkpoints")).isEmptyDirectory();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      label; if(id = 7, double('NaN'), label); 'label' must hold whole numbers from 0 to 1, and it has NaN
      label; if(id = 7, 2, label); 'label' must hold whole numbers from 0 to 1, and it has 2.0
      label; if(id = 7, null, label); and it has null
      label; string(label); 'label' must hold numbers, not string
      weight; if(id = 7, -1, weight); 'weight' must hold finite numbers that are not negative
      weight; 0; 'weight' is zero in all
      features; if(id = 7, null, features); 'features' must not be null
      features; if(id = 7, array(1f), array); 'features' must be 6 in each row, and a row has 1
      features; if(spark_partition_id() = 1, array(1f), array); 'features' must be 6 in each row, and a row has 1
      features; group; 'features' must hold vectors or arrays
      id; -1; training data has no rows
      """)
  void badInputFailsNoTask(String column, String value, String message) throws Exception {
    Dataset<Row> rows =
        Sample.suiting("logistic", 100, 7, true)
            .frame()
            .repartitionByRange(2, col("id"))
            .withColumn(column, expr(value))
            .where("id >= 0");
    AtomicInteger failures = new AtomicInteger();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            failures.addAndGet(end.taskInfo().failed() ? 1 : 0);
          }
        };
    SparkContext context = SharedSpark.get().sparkContext();
    context.listenerBus().waitUntilEmpty();
    int cached = context.getPersistentRDDs().size();
    context.addSparkListener(listener);
    assertThatThrownBy(
            () -> new BoostedTreesClassifier().setNumClass(2).setWeightCol("weight").fit(rows))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);
    assertThat(failures).hasValue(0);
    assertThat(context.getPersistentRDDs().size()).isLessThanOrEqualTo(cached);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      rate_drop; 0.1; 'rate_drop' is not supported
      booster; dart; booster 'dart' is not supported
      tree_method; exact; treeMethod 'exact' is not supported
      objective; survival:cox; 'survival:cox' is not supported
      objective; binary:logistic; is for classification
      eval_metric; mlogloss; 'mlogloss' is not supported
      max_depth; 2.5; 'max_depth' cannot be '2.5'
      subsample; 0; subsample given invalid value
      num_workers; 99; numWorkers is 99, and Spark can run only 2
      interaction_constraints; [[0,9]]; features below 6
      feature_types; c,q,q,q,q,q; Categories are whole numbers
      """)
  void refusesParametersByName(String name, String value, String message) {
    assertThatThrownBy(
            () ->
                new BoostedTreesRegressor(Map.of(name, value))
                    .fit(Sample.suiting("", 50, 8, true).frame()))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  @Test
  void learnsFromOneRowOneClassAndConstantFeatures() {
    for (int count : new int[] {1, 40}) {
      Dataset<Row> rows =
          SharedSpark.get()
              .range(0, count, 1, 5)
              .selectExpr("array(1.0, double('NaN'), double('inf')) features", "0 label");
      BoostedTreesClassificationModel model =
          new BoostedTreesClassifier().setNumRound(2).setNumWorkers(2).fit(rows);
      assertThat(Sample.numbers(model.transform(rows), "prediction"))
          .hasSize(count)
          .containsOnly(0);
    }
  }

  @Test
  void exportsAFileAndNamesWhatIsWrongWithOne() throws IOException {
    BoostedTreesRegressionModel model =
        new BoostedTreesRegressor().setNumRound(2).fit(Sample.suiting("", 50, 9, true).frame());
    Path file = Files.writeString(folder.resolve("model.json"), "replaced");
    model.exportXgboost(file.toString());
    String json = Files.readString(file);
    assertThat(BoostedTreesRegressionModel.importXgboost(file.toString()).toXgboostJson())
        .isEqualTo(model.toXgboostJson());
    Files.writeString(file, "\uFEFF" + json.replace("{\"", "{\r\n \""));
    assertThat(BoostedTreesRegressionModel.importXgboost(file.toString()).toXgboostJson())
        .isEqualTo(model.toXgboostJson());
    for (String broken :
        List.of(
            "",
            json.substring(0, 200),
            json.replace("\"left_children\":[1,", "\"left_children\":[0,"),
            json.replace("gbtree\"", "dart\""))) {
      assertThatThrownBy(
              () ->
                  BoostedTreesRegressionModel.fromXgboostJson(
                      broken.getBytes(StandardCharsets.UTF_8)))
          .hasMessageContaining("no model in XGBoost's JSON");
    }
  }

  private static int roundsOf(
      BoostedTreesRegressor estimator, Dataset<Row> rows, int callsAllowed) {
    CALLS.set(0);
    callsBeforeFailing = callsAllowed;
    estimator.fit(rows);
    return CALLS.get() / 100;
  }

  private static float[] predictions(BoostedTreesRegressionModel model, Dataset<Row> rows) {
    return Sample.numbers(model.transform(rows), "prediction");
  }
}
