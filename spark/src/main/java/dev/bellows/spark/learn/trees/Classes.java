package dev.bellows.spark.learn.trees;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.trees.model.Link;
import dev.bellows.spark.learn.call.ColumnCall;
import dev.bellows.spark.learn.call.NumberLists;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.input.FeatureReader;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.linalg.SQLDataTypes;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * From a vector of the classes' scores, their probabilities or else the likeliest one.
 *
 * @param thresholds what each probability is divided by before they are compared; empty for none
 */
public record Classes(int count, Link link, boolean chooses, List<Double> thresholds)
    implements ColumnCall {
  private static final FeatureColumns SCORES =
      new FeatureColumns(FeatureColumns.Kind.VECTORS, List.of("scores"), Float.NaN);

  /** From scores that hold each output's rows in turn. Two classes may share one output. */
  public static float score(float[] scores, int row, int rows, int ofClass) {
    return scores.length > rows
        ? scores[ofClass * rows + row]
        : ofClass == 0 ? -scores[row] : scores[row];
  }

  /** Likewise. */
  public static double probability(float[] predictions, int row, int rows, int ofClass) {
    return predictions.length > rows
        ? predictions[ofClass * rows + row]
        : ofClass == 0 ? 1.0 - predictions[row] : predictions[row];
  }

  /** Gives each output's rows in turn. */
  public static float[] outputsOf(Link link, Features scores) {
    int outputs = link == Link.SOFTMAX ? scores.width() : 1;
    float[] values = new float[outputs * scores.rows()];
    for (int output = 0; output < outputs; output++) {
      for (int row = 0; row < scores.rows(); row++) {
        values[output * scores.rows() + row] = scores.get(row, scores.width() - outputs + output);
      }
    }
    return values;
  }

  @Override
  public String name() {
    return chooses ? "likeliest_class" : "class_probabilities";
  }

  @Override
  public DataType dataType() {
    return chooses ? DataTypes.DoubleType : SQLDataTypes.VectorType();
  }

  @Override
  public Instance start(boolean batched) {
    FeatureReader reader = new FeatureReader(SCORES);
    NumberLists vectors = NumberLists.vectors(count);
    return (arguments, rows) -> {
      float[] values = outputsOf(link, reader.at(arguments, rows).read(0, rows, count));
      if (!chooses || !thresholds.isEmpty()) {
        link.predict(values, values, rows, values.length / Math.max(1, rows));
      }
      if (chooses) {
        long[] chosen = new long[rows];
        Arrays.setAll(
            chosen,
            row ->
                arguments[0].isNull(row) ? 0 : Double.doubleToRawLongBits(best(values, row, rows)));
        return Column.ofNumbers(Type.FLOAT64, chosen, arguments[0].nulls);
      }
      vectors.reserve(rows);
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < count; i++) {
          vectors.set(row, i, probability(values, row, rows, i));
        }
      }
      return vectors.column(rows, arguments[0].nulls);
    };
  }

  private int best(float[] values, int row, int rows) {
    int best = 0;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double value =
          thresholds.isEmpty()
              ? score(values, row, rows, i)
              : probability(values, row, rows, i) / thresholds.get(i);
      if (value > greatest) {
        best = i;
        greatest = value;
      }
    }
    return best;
  }
}
