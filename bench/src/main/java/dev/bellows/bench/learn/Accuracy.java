package dev.bellows.bench.learn;

import java.nio.FloatBuffer;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.ranking.NaturalRanking;

/** How good held-out predictions are, measured the same way for every engine. */
final class Accuracy {
  private Accuracy() {}

  static String of(int classes, float[] labels, FloatBuffer predictions) {
    IntStream rows = IntStream.range(0, labels.length);
    if (classes == 1) {
      return format(
          "RMSE",
          Math.sqrt(
              rows.mapToDouble(row -> Math.pow(predictions.get(row) - labels[row], 2))
                  .average()
                  .orElseThrow()));
    }
    return classes == 2
        ? format("AUC", areaUnderCurve(labels, predictions))
        : format(
            "right",
            rows.filter(row -> predictions.get(row) == labels[row]).count()
                / (double) labels.length);
  }

  /** The mean distance to the last neighbour. */
  static String ofDistances(FloatBuffer distances) {
    return String.format(
        Locale.ROOT,
        "distance %.6g",
        IntStream.range(0, distances.limit()).mapToDouble(distances::get).average().orElseThrow());
  }

  /** The adjusted Rand index, with noise as one more cluster. */
  static String ofClusters(FloatBuffer reference, FloatBuffer labels) {
    double both = pairs(labels.limit(), row -> List.of(reference.get(row), labels.get(row)));
    double first = pairs(labels.limit(), reference::get);
    double second = pairs(labels.limit(), labels::get);
    double expected = first * second / pairs(labels.limit(), row -> 0);
    return format(
        "Rand",
        first + second == 2 * both ? 1 : (both - expected) / ((first + second) / 2 - expected));
  }

  private static double pairs(int rows, IntFunction<Object> groupOf) {
    return IntStream.range(0, rows)
        .mapToObj(groupOf)
        .collect(Collectors.groupingBy(group -> group, Collectors.counting()))
        .values()
        .stream()
        .mapToDouble(count -> count * (count - 1.0) / 2)
        .sum();
  }

  private static double areaUnderCurve(float[] labels, FloatBuffer predictions) {
    double[] ranks =
        new NaturalRanking()
            .rank(IntStream.range(0, labels.length).mapToDouble(predictions::get).toArray());
    DoubleSummaryStatistics positives =
        IntStream.range(0, labels.length)
            .filter(row -> labels[row] == 1)
            .mapToDouble(row -> ranks[row])
            .summaryStatistics();
    return (positives.getAverage() - (positives.getCount() + 1) / 2.0)
        / (labels.length - positives.getCount());
  }

  private static String format(String name, double value) {
    return String.format(Locale.ROOT, "%s %.4f", name, value);
  }
}
