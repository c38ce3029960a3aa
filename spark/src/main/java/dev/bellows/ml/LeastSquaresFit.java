package dev.bellows.ml;

import dev.bellows.bridge.Differentiable;
import dev.bellows.bridge.Minimizer;
import dev.bellows.bridge.Minimum;
import dev.bellows.learn.linear.Cholesky;
import dev.bellows.learn.linear.Covariance;
import dev.bellows.learn.linear.Instances;
import dev.bellows.spark.interop.Scala;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.ml.feature.Instance;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.optim.WeightedLeastSquares;
import org.apache.spark.ml.optim.WeightedLeastSquaresModel;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.regression.LinearRegressionModel;
import org.apache.spark.ml.util.OptionalInstrumentation;
import org.apache.spark.sql.Dataset;

/**
 * One fit of a linear regression. The squared error depends on the rows only through their
 * covariance.
 */
record LeastSquaresFit(LinearRegression params, Covariance covariance, int width) {
  /** A feature that the others explain so nearly is left to MLlib, whose rounding then decides. */
  private static final double LEAST_PIVOT = 1e-10;

  static LinearRegressionModel of(LinearRegression params, Dataset<?> data) {
    Fallback.require(params.getLoss().equals("squaredError"), "Its loss is Huber's.");
    Covariance covariance =
        Covariances.of(
            data, params.getFeaturesCol(), params.getLabelCol(), Fallback.weightColumn(params));
    double[] matrix = covariance.matrix();
    Fallback.require(matrix[matrix.length - 1] > 0, "The label is constant.");
    LeastSquaresFit fit = new LeastSquaresFit(params, covariance, covariance.width - 1);
    return params.getSolver().equals("l-bfgs")
        ? fit.descend(data, matrix)
        : fit.solve(data, matrix);
  }

  /** MLlib's own solver, on a few rows that have the same weight, means and covariance. */
  private LinearRegressionModel solve(Dataset<?> data, double[] matrix) {
    int size = width + 1;
    double labelVariance = matrix[matrix.length - 1];
    // Doubled for the factoring, as the features may explain all of the label.
    matrix[matrix.length - 1] *= 2;
    Fallback.require(
        Cholesky.factor(matrix, size, LEAST_PIVOT),
        "A feature is constant, or collinear with others.");
    matrix[matrix.length - 1] =
        Math.sqrt(
            Math.max(0, matrix[matrix.length - 1] * matrix[matrix.length - 1] - labelVariance));
    List<Instance> rows =
        IntStream.range(0, 2 * size)
            .mapToObj(i -> standIn(matrix, i / 2, (i % 2 * 2 - 1) * Math.sqrt(size)))
            .toList();
    WeightedLeastSquaresModel fitted =
        new WeightedLeastSquares(
                params.getFitIntercept(),
                params.getRegParam(),
                params.getElasticNetParam(),
                params.getStandardization(),
                true,
                WeightedLeastSquares.Auto$.MODULE$,
                params.getMaxIter(),
                params.getTol())
            .fit(
                data.sparkSession()
                    .sparkContext()
                    .parallelize(Scala.seq(rows), 1, Scala.tag(Instance.class)),
                OptionalInstrumentation.create(WeightedLeastSquares.class),
                1);
    double[] all = Arrays.copyOf(fitted.coefficients().values(), size);
    all[width] = fitted.intercept();
    LinearRegressionModel model = modelOf(fitted.coefficients().values(), fitted.intercept());
    model.createSummary(
        data,
        fitted.diagInvAtWA().values(),
        fitted.objectiveHistory(),
        Arrays.copyOf(all, params.getFitIntercept() ? size : width));
    return model;
  }

  private Instance standIn(double[] factor, int column, double reach) {
    int size = width + 1;
    double[] values = new double[size];
    Arrays.setAll(
        values,
        row -> covariance.means[row] + (row < column ? 0 : reach * factor[row * size + column]));
    return new Instance(
        values[width],
        covariance.weight() / (2 * size),
        Vectors.dense(Arrays.copyOf(values, width)));
  }

  /** With MLlib's scaling and penalties, so that the optimiser takes the same steps. */
  private LinearRegressionModel descend(Dataset<?> data, double[] matrix) {
    double[] scales =
        IntStream.rangeClosed(0, width)
            .mapToDouble(i -> matrix[i * (width + 2)] * covariance.correction())
            .map(variance -> variance > 0 ? 1 / Math.sqrt(variance) : 0)
            .toArray();
    double penalty = params.getRegParam() * scales[width];
    double lasso = params.getElasticNetParam() * penalty;
    double[] weighting =
        Arrays.stream(scales, 0, width)
            .map(scale -> params.getStandardization() ? 1 : scale)
            .toArray();
    Differentiable objective =
        (point, gradient) -> {
          double value = squaredError(matrix, scales, point, gradient);
          for (int i = 0; i < width; i++) {
            double slope =
                (1 - params.getElasticNetParam())
                    * penalty
                    * weighting[i]
                    * weighting[i]
                    * point[i];
            gradient[i] += slope;
            value += slope * point[i] / 2;
          }
          return value;
        };
    Minimum minimum =
        Minimizer.minimize(
            objective,
            new double[width],
            lasso == 0
                ? new double[0]
                : Arrays.stream(weighting).map(weight -> lasso * weight).toArray(),
            params.getMaxIter(),
            params.getTol());
    double[] coefficients =
        IntStream.range(0, width)
            .mapToDouble(i -> minimum.point()[i] * scales[i] / scales[width])
            .toArray();
    LinearRegressionModel model =
        modelOf(
            coefficients,
            params.getFitIntercept()
                ? covariance.means[width]
                    - Instances.ALGEBRA.ddot(width, coefficients, 1, covariance.means, 1)
                : 0);
    model.createSummary(data, new double[1], minimum.history(), new double[0]);
    return model;
  }

  /**
   * Half the mean of the squared errors, in standardised units. An intercept takes their mean away.
   */
  private double squaredError(double[] matrix, double[] scales, double[] point, double[] gradient) {
    int size = width + 1;
    double[] factors =
        IntStream.range(0, size)
            .mapToDouble(i -> (i < width ? point[i] : -1) * scales[i])
            .toArray();
    double bias =
        params.getFitIntercept()
            ? 0
            : Instances.ALGEBRA.ddot(size, factors, 1, covariance.means, 1);
    double[] slopes = covariance.means.clone();
    Instances.ALGEBRA.dgemv("T", size, size, 1, matrix, size, factors, 1, bias, slopes, 1);
    Arrays.setAll(gradient, i -> slopes[i] * scales[i]);
    return Instances.ALGEBRA.ddot(size, factors, 1, slopes, 1) / 2;
  }

  private LinearRegressionModel modelOf(double[] coefficients, double intercept) {
    return params.copyValues(
        new LinearRegressionModel(
            params.uid(), Vectors.dense(coefficients).compressed(), intercept),
        ParamMap.empty());
  }
}
