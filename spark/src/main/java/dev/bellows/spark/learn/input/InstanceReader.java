package dev.bellows.spark.learn.input;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Ints;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.neighbors.Points;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Turns a partition's features, labels and weights into blocks. It refuses all that MLlib might not
 * take plainly.
 */
final class InstanceReader {
  private static final int BLOCK_VALUES = 30_000;

  private final InstanceSet.Form form;
  private final FeatureColumns source;
  private final Operator input;
  private final FeatureReader features;
  private @Nullable Batch batch;
  private int next;
  private int width = -1;

  InstanceReader(FeatureColumns source, InstanceSet.Form form, Operator input) {
    this.form = form;
    this.source = source;
    this.input = input;
    features = new FeatureReader(source);
  }

  @Nullable List<Object> next() {
    if (batch == null || next == batch.rows) {
      batch = input.next();
      next = 0;
      if (batch == null) {
        return null;
      }
      ExampleReader.requirePresent(batch.columns[0].nulls, batch.rows, source.names().get(0));
      features.at(batch.columns, batch.rows);
      width = width < 0 ? features.width(0) : width;
    }
    int first = next;
    Ints starts = new Ints();
    boolean sparse = false;
    int size = 0;
    for (; next < batch.rows && size < BLOCK_VALUES; next++) {
      if (features.width(next) != width || width == 0) {
        throw source.wrongWidth(Math.max(1, width), features.width(next));
      }
      starts.add(size);
      size += form == InstanceSet.Form.AS_GIVEN ? features.listed(next) : width;
      sparse |= form == InstanceSet.Form.AS_GIVEN && features.isSparse(next);
    }
    starts.add(size);
    return block(batch, first, starts.toArray(), sparse).toArrays();
  }

  private Instances block(Batch rows, int first, int[] starts, boolean sparse) {
    double[] values = new double[starts[next - first]];
    for (int row = first; row < next; row++) {
      if (sparse) {
        features.copyExactly(row, null, values, starts[row - first]);
      } else if (width > InstanceSet.MOST_MADE_DENSE && features.isSparse(row)) {
        throw new BadInputException(
            "The vectors are sparse, and have over " + InstanceSet.MOST_MADE_DENSE + " features.");
      } else {
        features.readExactly(row, width, values, starts[row - first]);
      }
    }
    PointColumn points = new PointColumn(source, Distance.COSINE);
    points.requireTame(values);
    double[] labels =
        form == InstanceSet.Form.UNIT
            ? points.normalise(values, width)
            : numbers(rows.columns[1], first, -Points.LARGEST);
    return new Instances(
        width,
        values,
        sparse ? starts : new int[0],
        sparse ? features.listIndexes(first, starts, width) : new int[0],
        labels,
        numbers(rows.columns[2], first, 0));
  }

  private double[] numbers(Column column, int first, double least) {
    double[] numbers = new double[next - first];
    for (int row = first; row < next; row++) {
      numbers[row - first] = Double.longBitsToDouble(column.values[row]);
      if (column.isNull(row)
          || !(numbers[row - first] >= least && numbers[row - first] <= Points.LARGEST)) {
        throw new BadInputException(
            "A label or a weight is null, NaN or huge, or a weight is negative.");
      }
    }
    return numbers;
  }
}
