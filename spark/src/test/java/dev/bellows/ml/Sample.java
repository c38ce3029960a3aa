package dev.bellows.ml;

import dev.bellows.spark.harness.SharedSpark;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.spark.ml.Estimator;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.StructType;

/**
 * Seeded rows. Features 0 to 3 have few values, 2 is mostly zero, 3 is often missing, and 4 holds
 * categories.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Sample(float[][] rows, float[] labels) {
  public static final int WIDTH = 6;
  static final int GROUP_ROWS = 20;

  /** The label is a function of a noisy score. */
  public static Sample of(int count, long seed, boolean continuous, DoubleUnaryOperator labelOf) {
    SplittableRandom random = new SplittableRandom(seed);
    float[][] rows = new float[count][];
    float[] labels = new float[count];
    for (int i = 0; i < count; i++) {
      float[] row = {
        random.nextInt(20) - 8,
        random.nextInt(30) / 4f,
        random.nextInt(8) == 0 ? 1 + random.nextInt(5) : 0,
        random.nextInt(4) == 0 ? Float.NaN : random.nextInt(10),
        random.nextInt(12),
        continuous ? (float) random.nextGaussian() : random.nextInt(3)
      };
      double score =
          row[0] / 8
              + Math.sin(row[1])
              + row[2] / 2
              + (Float.isNaN(row[3]) ? -1 : row[3] / 10)
              + row[4] * 7 % 3 / 2 * row[5];
      rows[i] = row;
      labels[i] = (float) labelOf.applyAsDouble(score - 0.5 + random.nextGaussian() / 2);
    }
    return new Sample(rows, labels);
  }

  static Sample suiting(String objective, int count, long seed, boolean continuous) {
    return of(
        count,
        seed,
        continuous,
        score ->
            objective.contains("logi")
                ? (score > 0 ? 1 : 0)
                : objective.matches("multi.*|rank.*")
                    ? Math.max(0, Math.min(2, Math.floor(score + 1)))
                    : objective.matches(".*(poisson|tweedie)")
                        ? Math.floor(Math.exp(score / 2))
                        : objective.matches(".*(gamma|logerror)") ? Math.exp(score / 2) : score);
  }

  float weight(int row) {
    return 1 + row % 3;
  }

  /**
   * Has {@code id}, {@code features}, {@code sparse}, {@code array}, {@code label}, {@code weight}
   * and {@code group}.
   */
  public Dataset<Row> frame(SparkSession spark) {
    List<Row> all = new ArrayList<>();
    for (int i = 0; i < rows.length; i++) {
      float[] row = rows[i];
      Vector dense =
          Vectors.dense(
              IntStream.range(0, row.length).mapToDouble(feature -> row[feature]).toArray());
      all.add(
          RowFactory.create(
              i,
              dense,
              dense.toSparse(),
              row,
              (double) labels[i],
              weight(i),
              "q" + i / GROUP_ROWS));
    }
    StructType schema =
        new StructType()
            .add("id", "int")
            .add("features", SQLDataTypes.VectorType())
            .add("sparse", SQLDataTypes.VectorType())
            .add("array", "array<float>")
            .add("label", "double")
            .add("weight", "float")
            .add("group", "string");
    return spark.createDataFrame(all, schema);
  }

  Dataset<Row> frame() {
    return frame(SharedSpark.get());
  }

  /** A column's numbers, row after row. */
  static float[] numbers(Dataset<Row> frame, String column) {
    double[] all =
        frame.select(column).collectAsList().stream()
            .flatMapToDouble(
                row ->
                    row.get(0) instanceof Vector vector
                        ? Arrays.stream(vector.toArray())
                        : row.get(0) instanceof Double number
                            ? DoubleStream.of(number)
                            : row.<Float>getList(0).stream().mapToDouble(value -> value))
            .toArray();
    float[] floats = new float[all.length];
    IntStream.range(0, all.length).forEach(i -> floats[i] = (float) all[i]);
    return floats;
  }

  static BoostedTreesEstimator<?> estimator(Map<String, ?> parameters) {
    String objective = String.valueOf(parameters.get("objective"));
    return objective.startsWith("rank")
        ? new BoostedTreesRanker(parameters).setGroupCol("group")
        : objective.matches("binary.*|multi.*")
            ? new BoostedTreesClassifier(parameters)
            : new BoostedTreesRegressor(parameters);
  }

  static BoostedTreesModel<?> fit(Object estimator, Dataset<Row> rows) {
    return (BoostedTreesModel<?>) ((Estimator<?>) estimator).fit(rows);
  }
}
