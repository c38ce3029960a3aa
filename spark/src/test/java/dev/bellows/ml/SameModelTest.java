package dev.bellows.ml;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.functions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Neither the division of the rows nor their form changes a byte of the model. */
@UsesSharedSpark
class SameModelTest {
  @ParameterizedTest
  @ValueSource(strings = {"binary:logistic", "multi:softprob", "reg:quantileerror", "rank:ndcg"})
  void forAnyWorkers(String objective) {
    Dataset<Row> rows = Sample.suiting(objective, 3000, 1, true).frame();
    Map<String, Object> parameters =
        new HashMap<>(
            Map.of(
                "objective",
                objective,
                "num_round",
                4,
                "max_bin",
                20,
                "subsample",
                0.8,
                "colsample_bytree",
                0.9,
                "colsample_bylevel",
                0.9,
                "colsample_bynode",
                0.9,
                "feature_types",
                "q,q,q,q,c,q",
                "weightCol",
                "weight"));
    parameters.put(
        "eval_metric",
        objective.startsWith("rank") ? "map" : objective.startsWith("reg") ? "mae" : "auc");
    byte[] alone = json(parameters, Map.of("num_workers", 1), rows.coalesce(1));
    assertThat(
            json(
                parameters,
                Map.of("num_workers", 2, "nthread", 3),
                rows.repartition(7, col("label"))))
        .isEqualTo(alone);
    assertThat(json(parameters, Map.of("num_workers", 2), rows.orderBy(col("id").desc())))
        .isEqualTo(alone);
    assertThat(json(parameters, Map.of("seed", 1), rows)).isNotEqualTo(alone);
  }

  @ParameterizedTest
  @ValueSource(floats = {Float.NaN, 0, 2})
  void forAnyFormOfTheFeatures(float missing) {
    String[] names = IntStream.range(0, Sample.WIDTH).mapToObj(i -> "c" + i).toArray(String[]::new);
    Dataset<Row> rows =
        Sample.suiting("", 1500, 2, true)
            .frame()
            .withColumn("mixed", expr("if(id % 3 = 0, sparse, features)"))
            .withColumn("doubles", expr("transform(array, x -> if(isnan(x), null, double(x)))"));
    for (int i = 0; i < names.length; i++) {
      rows = rows.withColumn(names[i], expr("doubles[" + i + "]"));
    }
    BoostedTreesRegressor estimator =
        new BoostedTreesRegressor().setNumRound(4).setMissing(missing).setFeatureNames(names);
    BoostedTreesRegressionModel dense = estimator.fit(rows);
    float[] expected = Sample.numbers(dense.transform(rows), "prediction");
    for (String column : List.of("sparse", "mixed", "array", "doubles", "")) {
      BoostedTreesRegressionModel model =
          (column.isEmpty() ? estimator.setFeaturesCol(names) : estimator.setFeaturesCol(column))
              .fit(rows);
      assertThat(model.toXgboostJson()).as(column).isEqualTo(dense.toXgboostJson());
      assertThat(
              Sample.numbers(
                  model.transform(rows.repartitionByRange(2, col("id")).sortWithinPartitions("id")),
                  "prediction"))
          .isEqualTo(expected);
    }
    assertThat(dense.predict(rows.first().getAs("sparse"))).isEqualTo(expected[0]);
  }

  /** A million features would not fit as dense rows. */
  @Test
  void memoryFollowsTheValuesThatAreListed() {
    int width = 1_000_000;
    Dataset<Row> rows =
        SharedSpark.get()
            .range(50_000)
            .select(
                functions
                    .udf(
                        (UDF1<Long, Vector>)
                            id ->
                                Vectors.sparse(
                                    width,
                                    new int[] {(int) (id % 10), (int) (100 + id * 19)},
                                    new double[] {1, 2}),
                        SQLDataTypes.VectorType())
                    .apply(col("id"))
                    .as("features"),
                expr("double(id % 10 = 7)").as("label"));
    BoostedTreesClassificationModel model = new BoostedTreesClassifier().setNumRound(3).fit(rows);
    assertThat(model.transform(rows).where("prediction <> label").count()).isZero();
    assertThat(model.featureImportances().apply(7)).isEqualTo(1);
  }

  @Test
  void anOutlierDoesNotHideTheOtherRows() {
    Dataset<Row> rows =
        SharedSpark.get()
            .range(5000)
            .selectExpr("array(if(id = 0, 9, id % 2)) features", "if(id = 0, 1e7, id % 2) label");
    BoostedTreesRegressionModel model =
        new BoostedTreesRegressor().setNumRound(1).setEta(1).setLambda(0).setBaseScore(0).fit(rows);
    assertThat(model.predict(Vectors.dense(1.0))).isCloseTo(1, within(0.01));
    assertThat(model.predict(Vectors.dense(0.0))).isCloseTo(0, within(0.01));
  }

  private static byte[] json(
      Map<String, Object> shared, Map<String, Object> own, Dataset<Row> rows) {
    Map<String, Object> parameters = new HashMap<>(shared);
    parameters.putAll(own);
    return Sample.fit(Sample.estimator(parameters), rows).toXgboostJson();
  }
}
