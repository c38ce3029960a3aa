package dev.bellows.ml;

import java.nio.FloatBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;

/** XGBoost itself, as the oracle. */
final class Xgboost {
  private final Booster booster;

  private Xgboost(Booster booster) {
    this.booster = booster;
  }

  static Xgboost load(byte[] json) throws Exception {
    return new Xgboost(XGBoost.loadModel(json));
  }

  static Xgboost train(Sample sample, Map<String, Object> parameters) throws Exception {
    Map<String, Object> own = new HashMap<>(parameters);
    own.putAll(Map.of("nthread", 1, "verbosity", 0));
    own.keySet().removeAll(List.of("feature_types", "weightCol"));
    return new Xgboost(
        XGBoost.train(
            matrix(sample, parameters),
            own,
            (Integer) own.remove("num_round"),
            Map.of(),
            null,
            null));
  }

  byte[] json() throws Exception {
    return booster.toByteArray("json");
  }

  float[] predict(Sample sample) throws Exception {
    return flat(booster.predict(matrix(sample, Map.of())));
  }

  float[] leaves(Sample sample) throws Exception {
    return flat(booster.predictLeaf(matrix(sample, Map.of()), 0));
  }

  float[] contributions(Sample sample) throws Exception {
    return flat(booster.predictContrib(matrix(sample, Map.of()), 0));
  }

  Map<String, Double> importances(String type) throws Exception {
    return booster.getScore(
        IntStream.range(0, Sample.WIDTH).mapToObj(i -> "f" + i).toArray(String[]::new), type);
  }

  double measure(Sample sample, String metric, Map<String, Object> parameters) throws Exception {
    booster.setParams(Map.of("eval_metric", metric, "quantile_alpha", 0.3, "verbosity", 0));
    String report =
        booster
            .evalSet(new DMatrix[] {matrix(sample, parameters)}, new String[] {"rows"}, 0)
            .strip();
    return Double.parseDouble(report.substring(report.lastIndexOf(':') + 1));
  }

  private static DMatrix matrix(Sample sample, Map<String, Object> parameters) throws Exception {
    int rows = sample.labels().length;
    DMatrix matrix = new DMatrix(flat(sample.rows()), rows, Sample.WIDTH, Float.NaN);
    matrix.setLabel(sample.labels());
    if (parameters.get("feature_types") instanceof String[] types) {
      matrix.setFeatureTypes(types);
    }
    if (String.valueOf(parameters.get("objective")).startsWith("rank")) {
      matrix.setGroup(
          IntStream.generate(() -> Sample.GROUP_ROWS).limit(rows / Sample.GROUP_ROWS).toArray());
    }
    if (parameters.containsKey("weightCol")) {
      float[] weights = new float[rows];
      IntStream.range(0, rows).forEach(row -> weights[row] = sample.weight(row));
      matrix.setWeight(weights);
    }
    return matrix;
  }

  private static float[] flat(float[][] rows) {
    FloatBuffer all = FloatBuffer.allocate(rows.length * rows[0].length);
    Arrays.stream(rows).forEach(all::put);
    return all.array();
  }
}
