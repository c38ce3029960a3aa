package dev.bellows.ml;

import dev.bellows.bridge.Minimizer;
import dev.bellows.bridge.Minimum;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.LogisticLoss;
import dev.bellows.learn.linear.Moments;
import dev.bellows.learn.linear.Pile;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.learn.input.InstanceSet;
import dev.bellows.spark.learn.mllib.LogisticObjective;
import java.io.Serializable;
import java.util.Arrays;
import java.util.Locale;
import java.util.TreeMap;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.spark.ml.classification.LogisticRegressionModel;
import org.apache.spark.ml.linalg.DenseMatrix;
import org.apache.spark.ml.linalg.Matrix;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.ml.param.ParamMap;
import org.apache.spark.ml.util.MetadataUtils;
import org.apache.spark.sql.Dataset;
import org.jspecify.annotations.Nullable;

/**
 * One fit of a logistic regression. It follows MLlib's scaling, start and penalties, so that the
 * optimiser takes the same steps.
 */
record LogisticFit(
    LogisticRegression params,
    InstanceSet<LogisticFit.Findings> set,
    Findings all,
    int classes,
    boolean multinomial) {
  private static final int MOST_CLASSES = 10_000;

  /** The features' moments, and each label's weight. */
  record Findings(Moments moments, TreeMap<Integer, Double> labels) implements Serializable {
    static Findings add(@Nullable Findings found, Pile pile) {
      Findings findings =
          found == null ? new Findings(new Moments(pile.width()), new TreeMap<>()) : found;
      pile.blocks.forEach(findings::count);
      return findings;
    }

    private void count(Instances block) {
      moments.add(block);
      for (int row = 0; row < block.rows(); row++) {
        double label = block.labels()[row];
        Fallback.require(
            label == (int) label && label >= 0 && label < MOST_CLASSES,
            "A label is no small whole number.");
        labels.merge((int) label, block.weights()[row], Double::sum);
      }
    }

    Findings merge(Findings other) {
      other.labels.forEach((label, weight) -> labels.merge(label, weight, Double::sum));
      return new Findings(moments.merge(other.moments), labels);
    }
  }

  static LogisticRegressionModel of(LogisticRegression params, Dataset<?> data) {
    InstanceSet.Source source =
        new InstanceSet.Source(
            params.getFeaturesCol(),
            params.getLabelCol(),
            Fallback.weightColumn(params),
            InstanceSet.Form.AS_GIVEN,
            false);
    try (InstanceSet<Findings> set = InstanceSet.read(data, source, Findings::add)) {
      Findings all = set.findings.stream().reduce(Findings::merge).orElseThrow();
      int seen = all.labels.lastKey() + 1;
      int classes =
          (Integer)
              Scala.optional(MetadataUtils.getNumClasses(data.schema().apply(params.getLabelCol())))
                  .orElse(seen);
      String family = params.getFamily().toLowerCase(Locale.ROOT);
      Fallback.require(
          all.labels.size() > 1 && !all.labels.containsValue(0.0),
          "There is one class, or a class with no weight.");
      Fallback.require(
          classes == seen && (classes == 2 || !family.equals("binomial")),
          "The labels do not match the number of classes.");
      Fallback.require(
          !params.isDefined(params.thresholds()) || params.getThresholds().length == classes,
          "The thresholds do not match the classes.");
      return new LogisticFit(params, set, all, classes, classes > 2 || family.equals("multinomial"))
          .fit(data);
    }
  }

  private int sets() {
    return multinomial ? classes : 1;
  }

  private LogisticRegressionModel fit(Dataset<?> data) {
    double[] scales =
        IntStream.range(0, set.width)
            .mapToDouble(all.moments::deviation)
            .map(deviation -> deviation == 0 ? 0 : 1 / deviation)
            .toArray();
    double[] weighting =
        Arrays.stream(scales).map(scale -> params.getStandardization() ? 1 : scale).toArray();
    double lasso = params.getElasticNetParam() * params.getRegParam();
    double ridge = (1 - params.getElasticNetParam()) * params.getRegParam();
    LogisticObjective objective =
        new LogisticObjective(
            set,
            all.moments,
            sets(),
            params.getFitIntercept(),
            scales,
            Arrays.stream(weighting).map(weight -> ridge * weight * weight).toArray());
    double[] start = start();
    double[] penalties = new double[lasso == 0 ? 0 : start.length];
    Arrays.setAll(penalties, at -> at < sets() * set.width ? lasso * weighting[at % set.width] : 0);
    Minimum minimum =
        Minimizer.minimize(objective, start, penalties, params.getMaxIter(), params.getTol());
    LogisticRegressionModel model =
        params.copyValues(modelOf(objective.unscaled(minimum.point())), ParamMap.empty());
    model.createSummary(data, minimum.history());
    return model;
  }

  /** The intercepts that give the classes' shares. */
  private double[] start() {
    int first = sets() * set.width;
    double[] start = new double[first + (params.getFitIntercept() ? sets() : 0)];
    IntToDoubleFunction weightOf = label -> all.labels.getOrDefault(label, 0.0);
    for (int one = 0; first + one < start.length; one++) {
      start[first + one] =
          multinomial
              ? Math.log1p(weightOf.applyAsDouble(one))
              : Math.log(weightOf.applyAsDouble(1) / weightOf.applyAsDouble(0));
    }
    centre(start, first, 1);
    return start;
  }

  private LogisticRegressionModel modelOf(LogisticLoss fitted) {
    for (int feature = 0; params.getRegParam() == 0 && feature < set.width; feature++) {
      centre(fitted.coefficients(), feature, set.width);
    }
    centre(fitted.intercepts(), 0, 1);
    Matrix coefficients = new DenseMatrix(sets(), set.width, fitted.coefficients(), true);
    return new LogisticRegressionModel(
        params.uid(),
        coefficients.compressed(),
        Vectors.dense(fitted.intercepts()).compressed(),
        classes,
        multinomial);
  }

  /**
   * Adding one number to all classes' changes no probability, so every {@code step}th value gets a
   * mean of 0.
   */
  private void centre(double[] values, int first, int step) {
    double mean =
        IntStream.iterate(first, at -> at < values.length, at -> at + step)
            .mapToDouble(at -> values[at])
            .average()
            .orElse(0);
    for (int at = first; multinomial && at < values.length; at += step) {
      values[at] -= mean;
    }
  }
}
