package dev.bellows.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.bellows.learn.trees.model.Objective;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.ml.Transformer;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

@UsesSharedSpark
class BesideXgboostTest {
  private static final String[] TYPES = {"q", "q", "q", "q", "c", "q"};

  @ParameterizedTest
  @EnumSource
  void eachReadsTheOthersModels(Objective objective) throws Exception {
    Map<String, Object> parameters = parameters(objective.toString(), 5, "");
    parameters.put("feature_types", TYPES);
    Sample training = Sample.suiting(objective.toString(), 600, 1, true);
    Sample others = Sample.suiting(objective.toString(), 100, 2, true);
    others.rows()[0][4] = 77;
    others.rows()[1][0] = Float.NaN;
    others.rows()[2][4] = Float.NaN;
    BoostedTreesModel<?> ours = Sample.fit(Sample.estimator(parameters), training.frame());
    assertSameOutputs(ours, Xgboost.load(ours.toXgboostJson()), others);
    Xgboost theirs = Xgboost.train(training, parameters);
    BoostedTreesModel<?> imported =
        objective.classifies()
            ? BoostedTreesClassificationModel.fromXgboostJson(theirs.json())
            : objective.ranks()
                ? BoostedTreesRankerModel.fromXgboostJson(theirs.json())
                : BoostedTreesRegressionModel.fromXgboostJson(theirs.json());
    assertSameOutputs(imported, theirs, others);
    assertThat(Xgboost.load(imported.toXgboostJson()).leaves(others))
        .isEqualTo(theirs.leaves(others));
  }

  /** With a bin for each value, both see the same splits, and so grow the same trees. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      reg:squarederror; ''
      reg:squarederror; lambda=20 alpha=3 gamma=2 min_child_weight=30
      reg:squarederror; max_delta_step=0.4 weightCol=weight
      reg:squarederror; grow_policy=lossguide max_leaves=9 max_depth=0
      reg:squarederror; max_leaves=4
      reg:squarederror; monotone_constraints=(1,-1,0,0,1)
      reg:squarederror; interaction_constraints=[[0,1],[2,3,4]]
      reg:squarederror; num_parallel_tree=3
      reg:squaredlogerror; ''
      reg:pseudohubererror; huber_slope=2
      count:poisson; ''
      reg:gamma; ''
      reg:tweedie; tweedie_variance_power=1.3
      reg:logistic; ''
      binary:logistic; scale_pos_weight=3
      multi:softprob; weightCol=weight
      """)
  void growsXgboostsTrees(String objective, String settings) throws Exception {
    Map<String, Object> parameters = parameters(objective, 3, "base_score=0.5 " + settings);
    Sample sample = Sample.suiting(objective, 2000, 3, false);
    BoostedTreesModel<?> ours = Sample.fit(Sample.estimator(parameters), sample.frame());
    Xgboost theirs = Xgboost.train(sample, parameters);
    assertThat(Xgboost.load(ours.toXgboostJson()).predict(sample))
        .containsExactly(theirs.predict(sample), within(2e-4f));
    for (String type : List.of("gain", "total_cover")) {
      assertThat(ours.getScore(type)).hasSameSizeAs(theirs.importances(type));
      theirs
          .importances(type)
          .forEach(
              (feature, score) ->
                  assertThat(ours.getScore(type).get(feature))
                      .as(type)
                      .isCloseTo(score, withinPercentage(0.1)));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      reg:absoluteerror; mae; ''
      reg:quantileerror; quantile; ''
      reg:squarederror; rmse; subsample=0.7 colsample_bynode=0.7
      reg:squarederror; rmse; max_bin=1000
      reg:squarederror; rmse; max_bin=16
      rank:ndcg; ndcg@10; ''
      rank:pairwise; ndcg@10; ''
      """)
  void isAsAccurate(String objective, String metric, String settings) throws Exception {
    Map<String, Object> parameters = parameters(objective, 60, settings);
    parameters.put("feature_types", TYPES);
    Sample sample = Sample.suiting(objective, 6000, 4, true);
    Sample others = Sample.suiting(objective, 6000, 5, true);
    double ours =
        Xgboost.load(Sample.fit(Sample.estimator(parameters), sample.frame()).toXgboostJson())
            .measure(others, metric, parameters);
    double theirs = Xgboost.train(sample, parameters).measure(others, metric, parameters);
    assertThat(metric.startsWith("ndcg") ? theirs / ours : ours / theirs)
        .isLessThan(metric.equals("mae") ? 1.03 : 1.02);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      binary:logistic; logloss error error@0.3 auc aucpr rmse; weightCol=weight
      multi:softprob; mlogloss merror auc aucpr; ''
      reg:gamma; rmsle mae mape mphe gamma-deviance gamma-nloglik poisson-nloglik tweedie-nloglik@1.2; weightCol=weight
      reg:quantileerror; quantile; ''
      rank:ndcg; ndcg ndcg@3 ndcg@3-; ''
      rank:pairwise; map map@5 pre@4; ''
      """)
  void measuresAllWorkersRowsTogether(String objective, String metrics, String settings)
      throws Exception {
    Map<String, Object> parameters =
        parameters(objective, objective.startsWith("rank") ? 40 : 4, settings);
    Sample sample =
        Sample.suiting(objective.equals("rank:pairwise") ? "logistic" : objective, 1000, 6, true);
    BoostedTreesEstimator<?> estimator = Sample.estimator(parameters);
    estimator.setEvalMetric(metrics.replace(' ', ','));
    estimator.setNumWorkers(2);
    BoostedTreesModel<?> model = Sample.fit(estimator, sample.frame());
    for (String metric : metrics.split(" ", -1)) {
      List<Double> history = model.summary().history().get("train-" + metric);
      assertThat(history.get(history.size() - 1))
          .as(metric)
          .isCloseTo(
              Xgboost.load(model.toXgboostJson()).measure(sample, metric, parameters),
              within(objective.startsWith("rank") ? 2e-3 : 2e-5));
    }
  }

  private static void assertSameOutputs(BoostedTreesModel<?> model, Xgboost oracle, Sample sample)
      throws Exception {
    model.setLeafPredictionCol("leaves");
    model.setContribPredictionCol("shares");
    Dataset<Row> scored = ((Transformer) model).transform(sample.frame());
    Objective objective = model.trained().forest().goal().objective();
    boolean binary = objective == Objective.LOGISTIC || objective == Objective.RAW_LOGISTIC;
    String column =
        objective == Objective.RAW_LOGISTIC
            ? "rawPrediction"
            : binary || objective == Objective.SOFT_PROBABILITIES ? "probability" : "prediction";
    float[] ours = Sample.numbers(scored, column);
    float[] theirs = oracle.predict(sample);
    for (int i = 0; i < theirs.length; i++) {
      assertThat(ours[binary ? 2 * i + 1 : i])
          .isCloseTo(theirs[i], within(1e-6f * Math.max(1, Math.abs(theirs[i]))));
    }
    assertThat(Sample.numbers(scored, "leaves")).isEqualTo(oracle.leaves(sample));
    assertThat(Sample.numbers(scored, "shares"))
        .containsExactly(oracle.contributions(sample), within(1e-5f));
  }

  private static Map<String, Object> parameters(String objective, int rounds, String settings) {
    Map<String, Object> parameters =
        new HashMap<>(
            Map.of(
                "objective",
                objective,
                "num_round",
                rounds,
                "max_depth",
                3,
                "quantile_alpha",
                0.3));
    if (objective.startsWith("multi")) {
      parameters.put("num_class", 3);
    }
    Arrays.stream(settings.split(" "))
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split("=", 2))
        .forEach(pair -> parameters.put(pair[0], pair[1]));
    return parameters;
  }
}
