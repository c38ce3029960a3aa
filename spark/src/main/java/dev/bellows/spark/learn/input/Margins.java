package dev.bellows.spark.learn.input;

import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.Features;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;

/**
 * A column of starting scores: a number in each row, or a vector or an array with one for each
 * output.
 */
public record Margins(FeatureColumns source) implements Serializable {
  public static Margins of(StructType schema, String name) {
    boolean plain = FeatureColumns.typeOf(schema, name) instanceof NumericType;
    return new Margins(
        FeatureColumns.of(schema, name, plain ? List.of(name) : List.of(), Float.NaN));
  }

  public org.apache.spark.sql.Column column() {
    return source.columns().get(0);
  }

  public FeatureReader open(Column column, int rows) {
    return new FeatureReader(source).at(new Column[] {column}, rows);
  }

  /** Row after row. */
  public float[] read(FeatureReader reader, int first, int end, int outputs) {
    Features margins = reader.read(first, end, outputs);
    float[] values = new float[margins.rows() * outputs];
    for (int i = 0; i < values.length; i++) {
      values[i] = margins.get(i / outputs, i % outputs);
      if (!(Math.abs(values[i]) < Float.MAX_VALUE) || reader.width(first + i / outputs) == 0) {
        throw Bounds.FINITE.refuse(source.names().get(0), "null, NaN or infinity");
      }
    }
    return values;
  }
}
