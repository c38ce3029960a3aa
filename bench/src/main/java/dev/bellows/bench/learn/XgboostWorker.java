package dev.bellows.bench.learn;

import dev.bellows.bench.result.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.DMatrix;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.jspecify.annotations.Nullable;

/**
 * XGBoost's {@code hist}, with no Spark around it. Making its matrix is not timed, and it measures
 * no metric.
 */
public final class XgboostWorker implements LearningJob.Learner {
  private final LearningJob job;
  private final Matrix rows;
  private DMatrix matrix;
  private @Nullable Booster booster;

  private XgboostWorker(LearningJob job) throws IOException, XGBoostError {
    this.job = job;
    rows = Matrix.read(Path.of(job.training()));
    matrix = matrixOf(rows);
  }

  public static void main(String[] arguments) throws Exception {
    LearningJob job = Json.read(arguments[0], LearningJob.class);
    job.runWith(new XgboostWorker(job));
  }

  /** A matrix keeps its bins and its predictions, so each step takes a new one. */
  @Override
  public void prepare() throws XGBoostError {
    matrix.dispose();
    matrix = matrixOf(rows);
  }

  @Override
  public void fit() throws XGBoostError {
    Map<String, Object> parameters = new HashMap<>(job.treeParameters());
    parameters.put("nthread", job.threads());
    booster = XGBoost.train(matrix, parameters, job.setting("rounds"), Map.of(), null, null);
  }

  @Override
  public void apply() throws XGBoostError {
    Objects.requireNonNull(booster).predict(matrix);
  }

  @Override
  public float[] results() throws IOException, XGBoostError {
    float[][] each =
        Objects.requireNonNull(booster).predict(matrixOf(Matrix.read(Path.of(job.heldOut()))));
    float[] values = new float[each.length];
    for (int row = 0; row < each.length; row++) {
      values[row] = each[row][0];
    }
    return values;
  }

  private static DMatrix matrixOf(Matrix rows) throws XGBoostError {
    DMatrix matrix =
        rows.isSparse()
            ? new DMatrix(
                Arrays.stream(rows.starts()).asLongStream().toArray(),
                rows.indexes(),
                rows.values(),
                DMatrix.SparseType.CSR,
                rows.width())
            : new DMatrix(rows.values(), rows.rows(), rows.width(), Float.NaN);
    matrix.setLabel(rows.labels());
    return matrix;
  }
}
