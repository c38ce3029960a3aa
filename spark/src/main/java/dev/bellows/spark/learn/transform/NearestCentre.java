package dev.bellows.spark.learn.transform;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.learn.kmeans.Centres;
import dev.bellows.learn.neighbors.Points;
import dev.bellows.spark.learn.input.FeatureReader;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.spark.ml.clustering.KMeansModel;
import org.apache.spark.ml.feature.Instance;

/**
 * A k-means model's predictions. MLlib decides for sparse rows, and for those that two centres are
 * about as near to.
 */
record NearestCentre(Centres centres, DirectCall stock) implements ColumnFunction {
  /** The values of the rows that are searched together. */
  private static final int TOGETHER = 30_000;

  private static final int FEWEST_ROWS = 48;

  static ColumnFunction of(KMeansModel model, DirectCall stock) {
    double[] values =
        Arrays.stream(model.clusterCenters())
            .flatMapToDouble(centre -> Arrays.stream(centre.toArray()))
            .toArray();
    boolean tame =
        values.length > 0
            && Arrays.stream(values).allMatch(value -> Math.abs(value) <= Points.LARGEST);
    // The setting may have been changed since the fit, to no effect.
    return tame && model.parentModel().distanceMeasure().equals("euclidean")
        ? new NearestCentre(new Centres(new Points(model.numFeatures(), values)), stock)
        : stock;
  }

  @Override
  public Instance open(TaskScope scope) {
    DirectCall.Rows call = stock.open(scope);
    int step = Math.max(FEWEST_ROWS, TOGETHER / centres.points.width());
    return (arguments, rows, leave) -> {
      ColumnBuilder results = call.start(arguments, rows);
      for (int first = 0; first < rows; first += step) {
        int[] nearest =
            search(call.readers.get(0), arguments[0], first, Math.min(rows, first + step));
        for (int i = 0; i < nearest.length; i++) {
          if (nearest[i] < 0) {
            call.append(arguments, first + i, leave);
          } else {
            results.appendWord(nearest[i]);
          }
        }
      }
      return results.view();
    };
  }

  private int[] search(FeatureReader reader, Column vectors, int first, int end) {
    int width = centres.points.width();
    int[] plain =
        IntStream.range(first, end)
            .filter(
                row -> !vectors.isNull(row) && !reader.isSparse(row) && reader.width(row) == width)
            .toArray();
    double[] values = new double[plain.length * width];
    for (int i = 0; i < plain.length; i++) {
      reader.readExactly(plain[i], width, values, i * width);
    }
    int[] found = centres.clearlyNearest(new Points(width, values));
    int[] nearest = new int[end - first];
    Arrays.fill(nearest, -1);
    for (int i = 0; i < plain.length; i++) {
      nearest[plain[i] - first] = found[i];
    }
    return nearest;
  }
}
