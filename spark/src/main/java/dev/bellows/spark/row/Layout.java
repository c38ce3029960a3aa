package dev.bellows.spark.row;

import dev.bellows.bridge.Release;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** How a Spark type lies in an {@link UnsafeRow}, and which column type holds it. */
public final class Layout {
  private Layout() {}

  public static FieldLayout of(DataType dataType) {
    if (dataType instanceof UserDefinedType<?> userDefined) {
      return of(userDefined.sqlType());
    }
    if (dataType instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS()
          ? FieldLayout.LONG
          : FieldLayout.WIDE_DECIMAL;
    }
    if (dataType instanceof FloatType || dataType instanceof DoubleType) {
      return dataType instanceof FloatType ? FieldLayout.FLOAT : FieldLayout.DOUBLE;
    }
    if (dataType instanceof BooleanType) {
      return FieldLayout.BOOLEAN;
    }
    if (!UnsafeRow.isFixedLength(dataType)) {
      return FieldLayout.BYTES;
    }
    return switch (dataType.defaultSize()) {
      case 1 -> FieldLayout.BYTE;
      case 2 -> FieldLayout.SHORT;
      case 4 -> FieldLayout.INT;
      default -> FieldLayout.LONG;
    };
  }

  public static Type typeOf(DataType dataType) {
    return of(dataType).type;
  }

  public static List<DataType> dataTypes(
      List<? extends org.apache.spark.sql.catalyst.expressions.Expression> expressions) {
    List<DataType> dataTypes = new ArrayList<>();
    expressions.forEach(expression -> dataTypes.add(expression.dataType()));
    return dataTypes;
  }

  public static List<Type> typesOf(List<DataType> dataTypes) {
    List<Type> types = new ArrayList<>();
    dataTypes.forEach(dataType -> types.add(typeOf(dataType)));
    return types;
  }

  /** JVM objects, as typed Datasets pass between their operators, have no place in a column. */
  public static boolean canCarry(DataType dataType) {
    return org.apache.spark.sql.catalyst.expressions.codegen.GenerateUnsafeProjection.canSupport(
            dataType)
        && !dataType.existsRecursively(Release::isNovel);
  }

  /** Whether a column's words or bytes compare, sort and hash as Spark's values do. */
  public static boolean canCompare(DataType dataType) {
    if (dataType instanceof StringType string) {
      return string.isUTF8BinaryCollation();
    }
    return dataType instanceof NumericType
        || dataType instanceof BooleanType
        || dataType instanceof BinaryType
        || dataType instanceof DateType
        || dataType instanceof TimestampType
        || dataType instanceof TimestampNTZType
        || dataType instanceof YearMonthIntervalType
        || dataType instanceof DayTimeIntervalType;
  }

  /** Whether our packing of such a value, as a field or an element, is the same as Spark's. */
  public static boolean canNest(DataType dataType) {
    if (dataType instanceof UserDefinedType<?> userDefined) {
      return canNest(userDefined.sqlType());
    }
    return canCarry(dataType)
        && !(dataType instanceof NullType || dataType instanceof CalendarIntervalType);
  }

  /**
   * Whether values are equal just when their words or bytes are, once Spark has normalised them.
   */
  public static boolean canEquate(DataType dataType) {
    if (dataType instanceof StructType struct) {
      return Arrays.stream(struct.fields()).allMatch(field -> canEquate(field.dataType()));
    }
    return dataType instanceof ArrayType array
        ? canEquate(array.elementType())
        : canCompare(dataType);
  }

  /** A user-defined type's form in rows. */
  public static DataType sqlType(DataType dataType) {
    return dataType instanceof UserDefinedType<?> userDefined ? userDefined.sqlType() : dataType;
  }
}
