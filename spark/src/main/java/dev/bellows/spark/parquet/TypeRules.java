package dev.bellows.spark.parquet;

import dev.bellows.parquet.Conversion;
import java.math.BigInteger;
import java.util.function.LongUnaryOperator;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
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

  /** A conversion, and any step after it into a wider type. */
  record Reading(Conversion conversion, @Nullable LongUnaryOperator widening) {}

  static @Nullable Reading reading(PrimitiveType stored, DataType type) {
    Conversion conversion = conversion(stored, type);
    LongUnaryOperator widening = conversion == null ? widening(stored, type) : null;
    return conversion == null && widening == null
        ? null
        : new Reading(conversion == null ? Conversion.NONE : conversion, widening);
  }

  private static @Nullable LongUnaryOperator widening(PrimitiveType stored, DataType type) {
    LogicalTypeAnnotation annotation = stored.getLogicalTypeAnnotation();
    PrimitiveTypeName physical = stored.getPrimitiveTypeName();
    if (physical == PrimitiveTypeName.INT32
        && type instanceof DoubleType
        && isInteger(annotation)
        && !isUnsigned(annotation, Integer.SIZE)) {
      return word -> Double.doubleToRawLongBits((double) word);
    }
    if ((physical == PrimitiveTypeName.INT32 || physical == PrimitiveTypeName.INT64)
        && annotation instanceof DecimalLogicalTypeAnnotation from
        && type instanceof DecimalType to
        && to.precision() <= Decimal.MAX_LONG_DIGITS()
        && to.scale() > from.getScale()
        && to.precision() - to.scale() >= from.getPrecision() - from.getScale()) {
      long factor = BigInteger.TEN.pow(to.scale() - from.getScale()).longValueExact();
      return word -> Math.multiplyExact(word, factor);
    }
    return null;
  }

  private static @Nullable Conversion conversion(PrimitiveType stored, DataType type) {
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
