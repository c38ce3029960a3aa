package dev.bellows.spark.expression;

import static dev.bellows.kernel.expression.Expressions.constant;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Decimals;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.row.Layout;
import java.math.BigInteger;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.MakeDecimal;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.UnscaledValue;
import org.apache.spark.sql.types.DecimalType;

/** Decimals, in 64 bits. A value that needs more leaves its row to Spark. */
final class DecimalRules {
  private static final int MAX_POWER = 18;

  private DecimalRules() {}

  static void register(Rules rules) {
    rules.add(UnscaledValue.class, (value, to) -> to.retype(to.of(value.child()), Type.INT64));
    rules.add(
        MakeDecimal.class,
        (make, to) -> bounded(to.of(make.child()), (DecimalType) make.dataType(), to));
    rules.add(
        CheckOverflow.class,
        (check, to) -> convert(to.of(check.child()), scaleOf(check.child()), check.dataType(), to));
    rules.add(
        CheckOverflowInSum.class,
        (check, to) ->
            convert(total(check.child(), to), scaleOf(check.child()), check.dataType(), to));
    rules.add(
        DecimalDivideWithOverflowCheck.class,
        (average, to) ->
            divide(
                total(average.left(), to),
                to.of(average.right()),
                scaleOf(average.left()) - scaleOf(average.right()),
                average.dataType(),
                to));
  }

  /** A null total has overflowed, and whether that is an error is Spark's to say. */
  private static Expression total(
      org.apache.spark.sql.catalyst.expressions.Expression sum, Translation to) {
    Expression unfinished = to.call(Decimals.class, "below", Type.INT64, constant(0), constant(0));
    return Expressions.coalesce(to.of(sum), unfinished);
  }

  static Expression arithmetic(BinaryArithmetic operation, String name, Translation to) {
    DecimalType result = (DecimalType) operation.dataType();
    Expression left = to.of(operation.left());
    Expression right = to.of(operation.right());
    int leftScale = scaleOf(operation.left());
    int rightScale = scaleOf(operation.right());
    if (operation instanceof Divide) {
      return ArithmeticRules.nullOnZero(
          operation, right, () -> divide(left, right, leftScale - rightScale, result, to), to);
    }
    boolean product = operation instanceof Multiply;
    int scale = product ? leftScale + rightScale : Math.max(leftScale, rightScale);
    Supplier<Expression> step =
        () -> {
          Expression first = product ? left : scaleUp(left, scale - leftScale, to);
          Expression second = product ? right : scaleUp(right, scale - rightScale, to);
          Type type = Layout.typeOf(result);
          Expression exact = to.call(Integers.class, name + "Exact", type, first, second);
          return scale == result.scale() ? exact : convert(exact, scale, result, to);
        };
    // Below the cap on precision, the result's type has room for any result.
    return result.precision() < DecimalType.MAX_PRECISION() ? to.infallibly(step) : step.get();
  }

  /** Changes the scale, rounding half away from zero, and checks the precision. */
  static Expression convert(Expression value, int scale, DecimalType target, Translation to) {
    return target.scale() >= scale
        ? bounded(scaleUp(value, target.scale() - scale, to), target, to)
        : divide(value, constant(1), scale, target, to);
  }

  private static Expression divide(
      Expression dividend, Expression divisor, int scale, DecimalType result, Translation to) {
    int shift = result.scale() - scale;
    Expression quotient =
        to.call(
            Decimals.class,
            "divide",
            Layout.typeOf(result),
            dividend,
            scaleUp(divisor, Math.max(0, -shift), to),
            constant(Math.max(0, shift)));
    return bounded(quotient, result, to);
  }

  private static Expression scaleUp(Expression value, int digits, Translation to) {
    if (digits == 0) {
      return value;
    }
    int step = Math.min(digits, MAX_POWER);
    Expression scaled = to.call(Integers.class, "multiplyExact", Type.INT64, value, power(step));
    return scaleUp(scaled, digits - step, to);
  }

  private static Expression bounded(Expression value, DecimalType type, Translation to) {
    return type.precision() > MAX_POWER
        ? to.retype(value, Type.WIDE_DECIMAL)
        : to.call(Decimals.class, "below", Type.INT64, value, power(type.precision()));
  }

  private static Expression power(int digits) {
    return constant(BigInteger.TEN.pow(digits).longValueExact());
  }

  static int scaleOf(org.apache.spark.sql.catalyst.expressions.Expression expression) {
    return expression.dataType() instanceof DecimalType decimal ? decimal.scale() : 0;
  }
}
