package dev.bellows.spark.expression;

import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.text.Numerals;
import dev.bellows.kernel.text.TimePattern;
import dev.bellows.kernel.time.Zone;
import dev.bellows.spark.row.Layout;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Casts to and from strings, dates and timestamps. */
final class TextCasts {
  /** Beyond this scale a small decimal may be printed with an exponent. */
  private static final int MAX_PLAIN_SCALE = 6;

  private static final TimePattern DATE = pattern("yyyy-MM-dd");
  private static final TimePattern SECONDS = pattern("yyyy-MM-dd HH:mm:ss");
  private static final List<TimePattern> TIMES =
      List.of(
          SECONDS,
          DATE,
          pattern("yyyy-MM-dd'T'HH:mm:ss"),
          pattern("yyyy-MM-dd HH:mm:ss.SSS"),
          pattern("yyyy-MM-dd'T'HH:mm:ss.SSS"));

  private TextCasts() {}

  static Optional<Expression> cast(Cast cast, Translation to) {
    DataType from = cast.child().dataType();
    DataType target = cast.dataType();
    if (from.equals(DataTypes.StringType)) {
      return target instanceof BinaryType
          ? Optional.of(to.of(cast.child()))
          : reading(cast)
              .map(
                  function ->
                      ArithmeticRules.isAnsi(cast.evalMode())
                          ? to.partial(cast, function, List.of(cast.child()))
                          : to.total(cast, function, List.of(cast.child())));
    } else if (target.equals(DataTypes.StringType)) {
      return writing(cast).map(function -> to.total(cast, function, List.of(cast.child())));
    }
    return Optional.ofNullable(betweenTimes(cast, to));
  }

  private static Optional<ColumnFunction> reading(Cast cast) {
    DataType target = cast.dataType();
    Type type = Layout.typeOf(target);
    if (target instanceof IntegralType) {
      int bits = 8 * target.defaultSize();
      return Optional.of(Functions.ofText(type, () -> Numerals.toInteger(bits)));
    } else if (target instanceof DoubleType) {
      return Optional.of(Functions.ofText(type, Numerals::toDouble));
    } else if (target instanceof DecimalType decimal) {
      return Optional.of(
          Functions.ofText(type, () -> Numerals.toDecimal(decimal.precision(), decimal.scale())));
    } else if (target instanceof DateType) {
      return Optional.of(TimestampRules.parsing(List.of(DATE), ZoneOffset.UTC, Clock.DAY, type));
    }
    return isTimestamp(target)
        ? Optional.of(TimestampRules.parsing(TIMES, zoneOf(cast, target), 1, type))
        : Optional.empty();
  }

  private static Optional<ColumnFunction> writing(Cast cast) {
    DataType from = cast.child().dataType();
    int scale = DecimalRules.scaleOf(cast.child());
    if (from instanceof IntegralType
        || (from instanceof DecimalType && scale >= 0 && scale <= MAX_PLAIN_SCALE)) {
      return Optional.of(
          Functions.ofRows(
              Type.BYTES,
              () -> (arguments, row, result) -> writeNumber(arguments[0], row, scale, result)));
    } else if (from instanceof DateType) {
      return Optional.of(
          Functions.ofRows(
              Type.BYTES,
              () -> (arguments, row, result) -> writeDate(arguments[0].values[row], result)));
    } else if (!isTimestamp(from)) {
      return Optional.empty();
    }
    ZoneId zone = zoneOf(cast, from);
    return Optional.of(
        Functions.ofRows(
            Type.BYTES,
            () -> {
              Zone clock = new Zone(zone);
              return (arguments, row, result) ->
                  writeTime(clock.toLocal(arguments[0].values[row]), result);
            }));
  }

  private static boolean writeNumber(Column numbers, int row, int scale, ColumnBuilder result) {
    if (numbers.fitsOneWord(row)) {
      Numerals.write(numbers.values[row], scale, result);
    }
    return numbers.fitsOneWord(row);
  }

  private static boolean writeDate(long day, ColumnBuilder result) {
    return Math.abs(day) < Long.MAX_VALUE / Clock.DAY && DATE.format(day * Clock.DAY, result);
  }

  /** A fraction of a second has no zeros at its end. */
  private static boolean writeTime(long local, ColumnBuilder result) {
    if (!SECONDS.format(local, result)) {
      return false;
    }
    byte[] fraction = {'.', 0, 0, 0, 0, 0, 0};
    int length = 0;
    for (long rest = Math.floorMod(local, Clock.SECOND);
        rest > 0;
        rest = rest * 10 % Clock.SECOND) {
      fraction[++length] = (byte) ('0' + rest * 10 / Clock.SECOND);
    }
    result.extend(fraction, 0, length == 0 ? 0 : length + 1);
    return true;
  }

  private static @Nullable Expression betweenTimes(Cast cast, Translation to) {
    DataType from = cast.child().dataType();
    DataType target = cast.dataType();
    Expression value = to.of(cast.child());
    if (isTimestamp(from) && target instanceof DateType) {
      return Clock.of(cast, from, to).dayOf(value);
    } else if (from instanceof DateType && isTimestamp(target)) {
      return Clock.of(cast, target, to).startOf(value);
    } else if (isTimestamp(from) && isTimestamp(target)) {
      to.noteMayFail();
      return Clock.of(cast, target, to).toInstant(Clock.of(cast, from, to).toLocal(value));
    } else if (from instanceof TimestampType && target instanceof LongType) {
      return TimestampRules.floorDivide(value, Clock.SECOND, to);
    } else if (from instanceof IntegralType && target instanceof TimestampType) {
      return to.call(
          Integers.class, "multiplyExact", Type.INT64, value, Expressions.constant(Clock.SECOND));
    }
    return null;
  }

  private static ZoneId zoneOf(Cast cast, DataType type) {
    return type instanceof TimestampNTZType ? ZoneOffset.UTC : cast.zoneId();
  }

  private static boolean isTimestamp(DataType type) {
    return type instanceof TimestampType || type instanceof TimestampNTZType;
  }

  private static TimePattern pattern(String text) {
    return TimePattern.of(text).orElseThrow();
  }
}
