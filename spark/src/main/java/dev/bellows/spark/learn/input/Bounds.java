package dev.bellows.spark.learn.input;

import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.BadInputException;
import java.io.Serializable;

/** The values that a column of numbers may hold. */
public record Bounds(float least, float most, boolean whole, String description)
    implements Serializable {
  public static final Bounds FINITE =
      from(-Float.MAX_VALUE, "finite numbers, within a float's range");
  public static final Bounds NOT_NEGATIVE = from(0, "finite numbers that are not negative");

  public static Bounds from(float least, String description) {
    return new Bounds(least, Float.MAX_VALUE, false, description);
  }

  public static Bounds wholeUpTo(int most) {
    return new Bounds(0, most, true, "whole numbers from 0 to " + most);
  }

  float[] read(Column column, int first, int end, String name) {
    float[] values = new float[end - first];
    for (int row = first; row < end; row++) {
      double exact = Double.longBitsToDouble(column.values[row]);
      values[row - first] = (float) exact + 0f;
      if (column.isNull(row)
          || !((float) exact >= least && (float) exact <= most)
          || (whole && exact != Math.rint(exact))) {
        throw refuse(name, column.isNull(row) ? "null" : String.valueOf(exact));
      }
    }
    return values;
  }

  BadInputException refuse(String name, String value) {
    return new BadInputException(
        "The column '" + name + "' must hold " + description + ", and it has " + value + ".");
  }
}
