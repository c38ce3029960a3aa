package dev.bellows.spark.expression;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Decimals;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.row.Layout;
import java.math.BigInteger;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.NumericType;

/** Casts between numbers and booleans. Others go on to {@link TextCasts}. */
final class CastRules {
  private static final int MAX_EXACT_POWER_OF_DOUBLE = 22;

  private CastRules() {}

  static void register(Rules rules) {
    rules.add(Cast.class, CastRules::cast);
  }

  private static Expression cast(Cast cast, Translation to) {
    DataType from = cast.child().dataType();
    Expression value = to.of(cast.child());
    if (DataType.equalsIgnoreNullability(from, cast.dataType())) {
      return value;
    }
    if (!isNumberOrBoolean(from) || !isNumberOrBoolean(cast.dataType())) {
      return TextCasts.cast(cast, to).orElseGet(() -> decline(cast, to));
    }
    boolean safe = !ArithmeticRules.isAnsi(cast.evalMode()) || alwaysFits(from, cast.dataType());
    return safe ? to.infallibly(() -> convert(cast, value, to)) : convert(cast, value, to);
  }

  /** Spark counts DECIMAL(19, 0) to BIGINT, and the like, as up-casts, though they can overflow. */
  private static boolean alwaysFits(DataType from, DataType target) {
    boolean toInteger = from instanceof DecimalType && target instanceof IntegralType;
    return !toInteger && Cast.canUpCast(from, target);
  }

  private static Expression convert(Cast cast, Expression value, Translation to) {
    DataType target = cast.dataType();
    boolean floating = value.type().isFloating();
    if (target instanceof BooleanType) {
      return to.not(
          to.isZero(floating ? to.call(Floats.class, "normalize", Type.INT64, value) : value));
    }
    if (target instanceof DecimalType decimal) {
      return floating
          ? MathRules.toDecimal(cast, decimal, to)
          : DecimalRules.convert(value, DecimalRules.scaleOf(cast.child()), decimal, to);
    }
    return target instanceof IntegralType
        ? toInteger(cast, value, to)
        : toFloating(cast, value, to);
  }

  private static Expression toInteger(Cast cast, Expression value, Translation to) {
    DataType from = cast.child().dataType();
    DataType target = cast.dataType();
    if (value.type().isFloating()) {
      Expression whole = to.call(Floats.class, "toInteger", Type.INT64, value);
      return ArithmeticRules.narrowed(whole, target, true, to);
    }
    if (from instanceof DecimalType decimal) {
      if (decimal.scale() < 0 || decimal.scale() > Decimal.MAX_LONG_DIGITS()) {
        return decline(cast, to);
      }
      Expression unit = Expressions.constant(BigInteger.TEN.pow(decimal.scale()).longValue());
      Expression whole = to.call(Integers.class, "divide", Type.INT64, value, unit);
      return ArithmeticRules.narrowed(whole, target, true, to);
    }
    return from.defaultSize() <= target.defaultSize()
        ? to.retype(value, Layout.typeOf(target))
        : ArithmeticRules.narrowed(value, target, !cast.evalMode().equals(EvalMode.LEGACY()), to);
  }

  private static Expression toFloating(Cast cast, Expression value, Translation to) {
    Type type = Translation.typeOf(cast);
    if (cast.child().dataType() instanceof DecimalType decimal) {
      if (type == Type.FLOAT32
          || decimal.scale() < 0
          || decimal.scale() > MAX_EXACT_POWER_OF_DOUBLE) {
        return decline(cast, to);
      }
      long power = Double.doubleToRawLongBits(BigInteger.TEN.pow(decimal.scale()).doubleValue());
      return to.call(Decimals.class, "toDouble", type, value, Expressions.constant(power));
    }
    if (value.type().isFloating()) {
      return type == Type.FLOAT32
          ? to.call(Floats.class, "toFloat", type, value)
          : to.retype(value, type);
    }
    return to.call(
        Floats.class, type == Type.FLOAT32 ? "floatFromInteger" : "fromInteger", type, value);
  }

  private static boolean isNumberOrBoolean(DataType type) {
    return type instanceof NumericType || type instanceof BooleanType;
  }

  private static Expression decline(Cast cast, Translation to) {
    String from = cast.child().dataType().sql();
    return to.decline(
        cast, "the cast from " + from + " to " + cast.dataType().sql() + " has no kernel");
  }
}
