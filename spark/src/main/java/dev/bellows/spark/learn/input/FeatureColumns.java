package dev.bellows.spark.learn.input;

import dev.bellows.kernel.column.Column;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Features;
import dev.bellows.spark.interop.Scala;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.ml.linalg.VectorUDT;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAttribute;
import org.apache.spark.sql.catalyst.trees.CurrentOrigin;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import scala.collection.immutable.Seq;

/**
 * Where a DataFrame has its features: in one column of vectors or arrays, or in a column each.
 *
 * @param missing the value that stands for a missing one, beside NaN and null
 */
public record FeatureColumns(Kind kind, List<String> names, float missing) implements Serializable {
  /** How the columns reach the reader. */
  public enum Kind {
    VECTORS,
    FLOAT_ARRAYS,
    DOUBLE_ARRAYS,
    NUMBERS
  }

  /** The plain columns, if there are any, or else the one column. */
  public static FeatureColumns of(
      StructType schema, String column, List<String> plain, float missing) {
    if (!plain.isEmpty()) {
      plain.forEach(name -> requireNumbers(schema, name));
      return new FeatureColumns(Kind.NUMBERS, plain, missing);
    }
    return of(typeOf(schema, column), column, missing);
  }

  /** One column of vectors or arrays. */
  public static FeatureColumns of(DataType type, String column, float missing) {
    if (type instanceof VectorUDT) {
      return new FeatureColumns(Kind.VECTORS, List.of(column), missing);
    } else if (type instanceof ArrayType array && array.elementType() instanceof NumericType) {
      return new FeatureColumns(
          array.elementType() instanceof FloatType ? Kind.FLOAT_ARRAYS : Kind.DOUBLE_ARRAYS,
          List.of(column),
          missing);
    }
    throw new BadInputException(
        "The column '"
            + column
            + "' must hold vectors or arrays of numbers, not "
            + type.catalogString()
            + ".");
  }

  /**
   * Finds a column as Spark ML does: in any letter case, unless the session minds that, and inside
   * structs.
   */
  public static DataType typeOf(StructType schema, String name) {
    Seq<String> path = UnresolvedAttribute.parseAttributeName(name);
    return Scala.optional(
            schema.findNestedField(path, false, SQLConf.get().resolver(), CurrentOrigin.get()))
        .orElseThrow(
            () ->
                new BadInputException(
                    "There is no column '"
                        + name
                        + "' among "
                        + Arrays.toString(schema.fieldNames())
                        + "."))
        ._2()
        .dataType();
  }

  public static void requireNumbers(StructType schema, String name) {
    DataType type = typeOf(schema, name);
    if (!(type instanceof NumericType || type instanceof BooleanType)) {
      throw new BadInputException(
          "The column '" + name + "' must hold numbers, not " + type.catalogString() + ".");
    }
  }

  public List<org.apache.spark.sql.Column> columns() {
    return names.stream()
        .map(functions::col)
        .map(
            column ->
                kind == Kind.NUMBERS
                    ? column.cast("double")
                    : kind == Kind.DOUBLE_ARRAYS ? column.cast("array<double>") : column)
        .toList();
  }

  /** What a sparse vector's other features hold. */
  public float absent() {
    return Features.clean(0, missing);
  }

  /** The rows that have no features at all. */
  public boolean @Nullable [] nullsOf(Column[] columns) {
    return kind == Kind.NUMBERS ? null : columns[0].nulls;
  }

  public BadInputException wrongWidth(int expected, int found) {
    return new BadInputException(
        "The features in '"
            + String.join("', '", names)
            + "' must be "
            + expected
            + " in each row, and a row has "
            + found
            + ".");
  }
}
