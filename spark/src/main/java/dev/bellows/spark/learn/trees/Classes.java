package dev.bellows.spark.learn.trees;
import dev.bellows.learn.data.Features;
import java.util.Arrays;
import org.apache.spark.sql.types.DataTypes;
import dev.bellows.learn.data.Exponentials;
import dev.bellows.spark.learn.call.NumberLists;
import dev.bellows.spark.learn.input.FeatureReader;
import org.apache.spark.sql.types.DataType;
import dev.bellows.spark.learn.input.FeatureColumns;
import java.util.List;
import dev.bellows.spark.learn.call.ColumnCall;
import org.apache.spark.ml.linalg.SQLDataTypes;
import dev.bellows.learn.trees.model.Link;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.column.Column;

/**
 * From a vector of the classes' scores, their probabilities or else the likeliest one.
 *
 * @param thresholds what each probability is divided by before they are compared; empty for none
 */
public record Classes(int count, Link link, boolean chooses, List<Double> thresholds) implements ColumnCall {
  private static final FeatureColumns SCORES = new FeatureColumns(FeatureColumns.Kind.VECTORS, List.of("scores"), Float.NaN);

  /** From scores that hold each output's rows in turn. */
  public static float score(float[] scores, int row, int rows, int ofClass) {
    return scores.length > rows ? scores[ofClass * rows + row] : ofClass == 0 ? -scores[row] : scores[row];
  }

  /** It may change the scores. */
  public static void toProbabilities(Link link, float[] scores, double[] probabilities) {
    if (link == Link.SOFTMAX) {
      link.predict(scores, scores, 1, scores.length);
      Arrays.setAll(probabilities, i -> scores[i]);
    } else {
      probabilities[1] = Exponentials.sigmoid(scores[1]);
      probabilities[0] = 1 - probabilities[1];
    }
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
    float[] scores = new float[count];
    double[] values = new double[count];
    return (arguments, rows) -> {
      Features all = reader.at(arguments, rows).read(0, rows, count);
      long[] chosen = new long[chooses ? rows : 0];
      vectors.reserve(chooses ? 0 : rows);
      for (int row = 0; row < rows; row++) {
        for (int i = 0; i < count; i++) {
          scores[i] = all.get(row, i);
          values[i] = scores[i];
        }
        if (!chooses || !thresholds.isEmpty()) {
          toProbabilities(link, scores, values);
        }
        if (chooses) {
          chosen[row] = arguments[0].isNull(row) ? 0 : Double.doubleToRawLongBits(best(values));
        }
        for (int i = 0; !chooses && i < count; i++) {
          vectors.set(row, i, values[i]);
        }
      }
      return chooses ? Column.ofNumbers(Type.FLOAT64, chosen, arguments[0].nulls) : vectors.column(rows, arguments[0].nulls);
    };
  }

  private int best(double[] values) {
    int best = 0;
    double greatest = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      double value = thresholds.isEmpty() ? values[i] : values[i] / thresholds.get(i);
      if (value > greatest) {
        best = i;
        greatest = value;
      }
    }
    return best;
  }
}
