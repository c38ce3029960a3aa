package dev.bellows.spark.parquet;

import dev.bellows.kernel.column.Type;
import dev.bellows.parquet.Conversion;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;
import org.jspecify.annotations.Nullable;

/** The pairs of stored type and Spark type that are read natively. Null means "not this one". */
final class TypeRules {
  private TypeRules() {}

  static @Nullable Type columnType(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? Type.INT64 : Type.WIDE_DECIMAL;
    }
    if (type instanceof BooleanType || type instanceof ByteType || type instanceof ShortType) {
      return Type.INT32;
    }
    if (isInt(type) || type instanceof DateType) {
      return Type.INT32;
    }
    if (isLong(type) || isTimestamp(type)) {
      return Type.INT64;
    }
    if (type instanceof FloatType) {
      return Type.FLOAT32;
    }
    if (type instanceof DoubleType) {
      return Type.FLOAT64;
    }
    return isBytes(type) ? Type.BYTES : null;
  }

  static @Nullable Conversion conversion(PrimitiveType stored, DataType type) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    if (annotation instanceof DecimalLogicalTypeAnnotation storedDecimal) {
      return type instanceof DecimalType decimal
              && decimal.scale() == storedDecimal.getScale()
              && decimal.precision() >= storedDecimal.getPrecision()
          ? fromDecimal(stored, decimal.precision())
          : null;
    }
    return switch (stored.getPrimitiveTypeName()) {
      case BOOLEAN -> when(type instanceof BooleanType, Conversion.NONE);
      case INT32 -> fromInt(annotation, type);
      case INT64 -> fromLong(annotation, type);
      case INT96 -> when(isTimestamp(type), Conversion.INT96_TO_MICROS);
      case FLOAT ->
          when(type instanceof FloatType || type instanceof DoubleType, Conversion.FROM_FLOAT);
      case DOUBLE -> when(type instanceof DoubleType, Conversion.NONE);
      case BINARY -> when(isBytes(type), Conversion.NONE);
      case FIXED_LEN_BYTE_ARRAY ->
          when(type instanceof BinaryType && stored.getTypeLength() > 0, Conversion.NONE);
    };
  }

  private static @Nullable Conversion fromDecimal(PrimitiveType stored, int precision) {
    boolean fitsInt = precision <= Decimal.MAX_INT_DIGITS();
    boolean fitsLong = precision <= Decimal.MAX_LONG_DIGITS();
    int size = stored.getTypeLength();
    return switch (stored.getPrimitiveTypeName()) {
      case INT32 -> Conversion.NONE;
      case INT64 -> fitsInt ? Conversion.TO_INT : Conversion.NONE;
      // Spark's reader can fail on variable-length decimals that fit a long.
      case BINARY -> when(!fitsLong, Conversion.FROM_BINARY_DECIMAL);
      // From 9 to 15 bytes, Spark keeps only some of the bits of a decimal that fits a long.
      case FIXED_LEN_BYTE_ARRAY ->
          when(!fitsLong || size <= Long.BYTES || size == 16, Conversion.FROM_BINARY_DECIMAL);
      default -> null;
    };
  }

  private static @Nullable Conversion fromInt(
      @Nullable LogicalTypeAnnotation annotation, DataType type) {
    if (annotation instanceof DateLogicalTypeAnnotation) {
      return when(type instanceof DateType, Conversion.NONE);
    }
    if (isUnsigned(annotation, Integer.SIZE)) {
      return when(type instanceof LongType, Conversion.FROM_UNSIGNED_INT);
    }
    if (!isInteger(annotation)) {
      return null;
    }
    if (type instanceof ByteType) {
      return Conversion.TO_BYTE;
    }
    if (type instanceof ShortType) {
      return Conversion.TO_SHORT;
    }
    return when(isInt(type) || type instanceof LongType, Conversion.NONE);
  }

  private static @Nullable Conversion fromLong(
      @Nullable LogicalTypeAnnotation annotation, DataType type) {
    if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
      return switch (timestamp.getUnit()) {
        case MILLIS -> when(isTimestamp(type), Conversion.MILLIS_TO_MICROS);
        case MICROS -> when(isTimestamp(type), Conversion.NONE);
        case NANOS -> when(type instanceof LongType, Conversion.NONE);
      };
    }
    boolean signed = isInteger(annotation) && !isUnsigned(annotation, Long.SIZE);
    return when(signed && isLong(type), Conversion.NONE);
  }

  private static @Nullable Conversion when(boolean condition, Conversion conversion) {
    return condition ? conversion : null;
  }

  private static boolean isInteger(@Nullable LogicalTypeAnnotation annotation) {
    return annotation == null || annotation instanceof IntLogicalTypeAnnotation;
  }

  private static boolean isUnsigned(@Nullable LogicalTypeAnnotation annotation, int bits) {
    return annotation instanceof IntLogicalTypeAnnotation integer
        && !integer.isSigned()
        && integer.getBitWidth() == bits;
  }

  private static boolean isInt(DataType type) {
    return type instanceof IntegerType || type instanceof YearMonthIntervalType;
  }

  private static boolean isLong(DataType type) {
    return type instanceof LongType || type instanceof DayTimeIntervalType;
  }

  private static boolean isTimestamp(DataType type) {
    return type instanceof TimestampType || type instanceof TimestampNTZType;
  }

  private static boolean isBytes(DataType type) {
    return type instanceof StringType || type instanceof BinaryType;
  }
}
