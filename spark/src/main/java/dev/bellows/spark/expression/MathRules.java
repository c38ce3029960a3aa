package dev.bellows.spark.expression;

import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Integers;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.io.Serializable;
import java.math.BigInteger;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.BitwiseNot;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Ceil;
import org.apache.spark.sql.catalyst.expressions.Cos;
import org.apache.spark.sql.catalyst.expressions.Exp;
import org.apache.spark.sql.catalyst.expressions.Floor;
import org.apache.spark.sql.catalyst.expressions.Greatest;
import org.apache.spark.sql.catalyst.expressions.Least;
import org.apache.spark.sql.catalyst.expressions.Log;
import org.apache.spark.sql.catalyst.expressions.Log10;
import org.apache.spark.sql.catalyst.expressions.Pmod;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.ShiftLeft;
import org.apache.spark.sql.catalyst.expressions.ShiftRight;
import org.apache.spark.sql.catalyst.expressions.Signum;
import org.apache.spark.sql.catalyst.expressions.Sin;
import org.apache.spark.sql.catalyst.expressions.Sqrt;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.LongType;

/** Rounding, extremes, and the functions of real numbers. */
final class MathRules {
  private static final int MAX_PLACES = 15;

  /** How near to a half a scaled value must be for its decimal digits to decide. */
  private static final double TIE_MARGIN = 1e-5;

  private static final double MAX_SCALED = 1e10;

  /** A function that Spark's generated code calls too. */
  private interface Real extends DoubleUnaryOperator, Serializable {}

  private MathRules() {}

  static void register(Rules rules) {
    real(rules, Sqrt.class, Math::sqrt);
    real(rules, Exp.class, StrictMath::exp);
    real(rules, Sin.class, Math::sin);
    real(rules, Cos.class, Math::cos);
    real(rules, Signum.class, Math::signum);
    logarithm(rules, Log.class, StrictMath::log);
    logarithm(rules, Log10.class, StrictMath::log10);
    rules.add(Floor.class, (floor, to) -> whole(floor, false, to));
    rules.add(Ceil.class, (ceiling, to) -> whole(ceiling, true, to));
    rules.add(Round.class, MathRules::round);
    rules.add(Pmod.class, MathRules::positiveRemainder);
    rules.add(ShiftLeft.class, (shift, to) -> shift(shift, "shiftLeft", to));
    rules.add(ShiftRight.class, (shift, to) -> shift(shift, "shiftRight", to));
    rules.add(
        BitwiseNot.class,
        (not, to) ->
            to.call(
                Integers.class,
                "bitwiseXor",
                Translation.typeOf(not),
                to.of(not.child()),
                Expressions.constant(-1)));
    rules.add(Greatest.class, (greatest, to) -> extreme(greatest, 1, to));
    rules.add(Least.class, (least, to) -> extreme(least, -1, to));
  }

  private static <T extends UnaryExpression> void real(Rules rules, Class<T> type, Real function) {
    ColumnFunction ofBits =
        Functions.ofWords(
            Type.FLOAT64,
            () ->
                bits ->
                    Double.doubleToRawLongBits(
                        function.applyAsDouble(Double.longBitsToDouble(bits))));
    rules.add(type, (node, to) -> to.total(node, ofBits, List.of(node.child())));
  }

  /** Spark says what a value that is not above zero gives. */
  private static <T extends UnaryExpression> void logarithm(
      Rules rules, Class<T> type, Real function) {
    real(
        rules,
        type,
        value ->
            value > 0
                ? function.applyAsDouble(value)
                : Double.longBitsToDouble(Expression.UNFINISHED));
  }

  private static Expression whole(UnaryExpression node, boolean up, Translation to) {
    Expression value = to.of(node.child());
    if (value.type() != Type.FLOAT64) {
      return node.child().dataType() instanceof LongType ? value : to.declineTypes(node);
    }
    // From Spark 4.3, a value beyond a long is an error.
    Expression floor =
        to.call(
            Floats.class,
            "floor",
            Type.INT64,
            up ? to.call(Floats.class, "negate", Type.FLOAT64, value) : value);
    return up
        ? to.call(Integers.class, "subtract", Type.INT64, Expressions.constant(0), floor)
        : floor;
  }

  private static Expression round(Round round, Translation to) {
    int places = Literals.integer(round.scale()).orElse(-1);
    if (places < 0 || places > MAX_PLACES || round.dataType() instanceof FloatType) {
      return to.decline(round, "these places have no kernel");
    } else if (round.dataType() instanceof DecimalType decimal) {
      return DecimalRules.convert(
          to.of(round.child()), DecimalRules.scaleOf(round.child()), decimal, to);
    } else if (round.dataType() instanceof IntegralType) {
      return to.of(round.child());
    }
    double power = BigInteger.TEN.pow(places).doubleValue();
    return to.total(
        round,
        Functions.ofWords(
            Type.FLOAT64, () -> bits -> rounded(Double.longBitsToDouble(bits), power)),
        List.of(round.child()));
  }

  /** Spark rounds the value's shortest decimal, which matters only near a tie. */
  private static long rounded(double value, double power) {
    long whole = nearest(value * power);
    return whole == Expression.UNFINISHED
        ? whole
        : Double.doubleToRawLongBits((double) whole / power);
  }

  private static long nearest(double scaled) {
    double nearest = Math.rint(scaled);
    boolean clear = Math.abs(scaled) < MAX_SCALED && Math.abs(scaled - nearest) < 0.5 - TIE_MARGIN;
    return clear ? (long) nearest : Expression.UNFINISHED;
  }

  static Expression toDecimal(Cast cast, DecimalType target, Translation to) {
    if (!(cast.child().dataType() instanceof DoubleType)
        || target.scale() < 0
        || target.scale() > MAX_PLACES) {
      return to.declineTypes(cast);
    }
    double power = BigInteger.TEN.pow(target.scale()).doubleValue();
    double bound = BigInteger.TEN.pow(target.precision()).doubleValue() - 1;
    ColumnFunction function =
        Functions.ofWords(
            Layout.typeOf(target),
            () ->
                bits -> {
                  double scaled = Double.longBitsToDouble(bits) * power;
                  return Math.abs(scaled) < bound ? nearest(scaled) : Expression.UNFINISHED;
                });
    return to.partial(cast, function, List.of(cast.child()));
  }

  /** Past 2^30, Spark's sum of a remainder and its divisor may wrap. */
  private static Expression positiveRemainder(Pmod remainder, Translation to) {
    boolean wide =
        remainder.dataType() instanceof IntegerType || remainder.dataType() instanceof LongType;
    long divisor =
        Literals.value(remainder.right(), Number.class).map(Number::longValue).orElse(0L);
    if (!wide || divisor <= 0 || divisor > 1 << 30) {
      return to.decline(remainder, "the divisor is not a positive constant");
    }
    Expression dividend = to.of(remainder.left());
    return to.infallibly(
        () ->
            to.call(
                Integers.class,
                "floorRemainder",
                Translation.typeOf(remainder),
                dividend,
                Expressions.constant(divisor)));
  }

  private static Expression shift(BinaryExpression shift, String function, Translation to) {
    Expression bits =
        to.call(
            Integers.class,
            "bitwiseAnd",
            Type.INT32,
            to.of(shift.right()),
            Expressions.constant(8L * shift.dataType().defaultSize() - 1));
    return ArithmeticRules.narrowed(
        to.call(Integers.class, function, Type.INT64, to.of(shift.left()), bits),
        shift.dataType(),
        false,
        to);
  }

  /** Passes over nulls. Of equal values, the first stays. */
  private static Expression extreme(
      org.apache.spark.sql.catalyst.expressions.Expression node, int sign, Translation to) {
    if (!Layout.canCompare(node.dataType())) {
      return to.declineTypes(node);
    }
    Type type = Translation.typeOf(node);
    ColumnFunction function =
        scope -> {
          ColumnBuilder result = new ColumnBuilder(type);
          return (arguments, rows, leave) -> {
            result.clear();
            for (int row = 0; row < rows; row++) {
              result.appendRow(best(arguments, row, sign), row);
            }
            return result.view();
          };
        };
    return to.total(node, function, Trees.children(node));
  }

  private static Column best(Column[] candidates, int row, int sign) {
    Column best = candidates[0];
    for (Column next : candidates) {
      if (!next.isNull(row) && (best.isNull(row) || sign * next.compare(row, best, row) > 0)) {
        best = next;
      }
    }
    return best;
  }
}
