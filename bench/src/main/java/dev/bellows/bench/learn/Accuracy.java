package dev.bellows.bench.learn;

import java.nio.FloatBuffer;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;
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
