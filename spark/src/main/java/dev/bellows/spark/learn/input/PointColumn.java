package dev.bellows.spark.learn.input;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.neighbors.Points;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.StructType;

/** A column of vectors or arrays, as points between which distances are measured. */
public record PointColumn(FeatureColumns source, Distance distance) implements Serializable {
  /** Sparse vectors are made dense. */
  static final int MOST_FEATURES = 1 << 16;

  public static PointColumn of(StructType schema, String name, Distance distance) {
    return new PointColumn(FeatureColumns.of(schema, name, List.of(), Float.NaN), distance);
  }

  public org.apache.spark.sql.Column column() {
    return source.columns().get(0);
  }

  /** Leaves out the null rows. */
  public Points read(FeatureReader reader, Column column, int first, int end, int width) {
    if (width < 1 || width > MOST_FEATURES) {
      throw mistake(
          "has vectors of " + width + " features, and they must have from 1 to " + MOST_FEATURES);
    }
    int[] rows = IntStream.range(first, end).filter(row -> !column.isNull(row)).toArray();
    if (rows.length > 1 && 8L * rows.length * width > TooLargeException.MAX_BYTES * 8L) {
      throw new TooLargeException();
    }
    double[] values = new double[rows.length * width];
    for (int i = 0; i < rows.length; i++) {
      reader.readExactly(rows[i], width, values, i * width);
    }
    requireTame(values);
    if (distance == Distance.COSINE) {
      normalise(values, width);
    }
    return new Points(width, values);
  }

  /** It also turns -0.0 into 0.0. */
  void requireTame(double[] values) {
    for (int at = 0; at < values.length; at++) {
      if (!(Math.abs(values[at]) <= Points.LARGEST)) {
        throw mistake(
            Double.isNaN(values[at])
                ? "holds NaN or a null element"
                : Double.isInfinite(values[at])
                    ? "holds an infinite value"
                    : "holds a value beyond " + Points.LARGEST);
      }
      values[at] += 0.0;
    }
  }

  BadInputException mistake(String complaint) {
    return new BadInputException("The column '" + source.names().get(0) + "' " + complaint + ".");
  }

  /** Gives the rows' former lengths. */
  double[] normalise(double[] values, int width) {
    double[] lengths = new double[values.length / width];
    for (int row = 0, at = 0; row < lengths.length; row++) {
      lengths[row] = Math.sqrt(-Distance.INNER_PRODUCT.cost(values, at, values, at, width));
      if (!(lengths[row] > 0)) {
        throw mistake("holds a vector of length zero, which has no cosine distance");
      }
      for (; at < (row + 1) * width; at++) {
        values[at] = values[at] / lengths[row] + 0.0;
      }
    }
    return lengths;
  }
}
