package dev.bellows.spark.expression;

import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.decimal.Wide;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Add;
import org.apache.spark.sql.catalyst.expressions.BinaryArithmetic;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInSum;
import org.apache.spark.sql.catalyst.expressions.DecimalDivideWithOverflowCheck;
import org.apache.spark.sql.catalyst.expressions.Divide;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Multiply;
import org.apache.spark.sql.catalyst.expressions.Round;
import org.apache.spark.sql.catalyst.expressions.Subtract;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.IntegralType;

/**
 * Decimals in 128 bits, for the batches that have a value which the kernels' 64 do not hold.
 * Negation is not among them: Spark rounds its result to 34 digits.
 */
final class WideRules {
  /** Works on its operands in place. The second is unused where there is only one. */
  private interface Operation extends BinaryOperator<Wide>, Serializable {}

  private WideRules() {}

  static void register(Rules rules) {
    rules.add(Add.class, (add, to) -> sum(add, false, to));
    rules.add(Subtract.class, (subtract, to) -> sum(subtract, true, to));
    rules.add(Multiply.class, WideRules::product);
    rules.add(Divide.class, WideRules::quotient);
    rules.add(DecimalDivideWithOverflowCheck.class, WideRules::quotient);

    rules.add(Cast.class, (cast, to) -> rescale(cast, cast.child(), to));
    rules.add(CheckOverflow.class, (check, to) -> rescale(check, check.child(), to));
    rules.add(CheckOverflowInSum.class, (check, to) -> rescale(check, check.child(), to));
    rules.add(
        Round.class,
        (round, to) ->
            Literals.integer(round.scale()).orElse(-1) < 0
                ? to.declineTypes(round)
                : rescale(round, round.child(), to));
    rules.add(
        IsNull.class,
        (test, to) -> to.not(to.step(Type.INT32, Functions.isPresent(), to.of(test.child()))));
    rules.add(
        IsNotNull.class,
        (test, to) -> to.step(Type.INT32, Functions.isPresent(), to.of(test.child())));
    rules.add(EqualTo.class, (test, to) -> to.isZero(order(test.left(), test.right(), to)));
    rules.add(LessThan.class, (test, to) -> less(test.left(), test.right(), to));
    rules.add(GreaterThan.class, (test, to) -> less(test.right(), test.left(), to));
    rules.add(LessThanOrEqual.class, (test, to) -> to.not(less(test.right(), test.left(), to)));
    rules.add(GreaterThanOrEqual.class, (test, to) -> to.not(less(test.left(), test.right(), to)));
  }

  /** Whether the node takes or gives a decimal that may not fit a word. */
  static boolean concerns(Expression node) {
    return isWide(node) || node.children().exists(WideRules::isWide);
  }

  private static boolean isWide(Expression node) {
    return node.dataType() instanceof DecimalType decimal
        && decimal.precision() > Decimal.MAX_LONG_DIGITS();
  }

  private static dev.bellows.kernel.expression.Expression sum(
      BinaryArithmetic node, boolean subtracts, Translation to) {
    int scale = Math.max(DecimalRules.scaleOf(node.left()), DecimalRules.scaleOf(node.right()));
    int leftShift = scale - DecimalRules.scaleOf(node.left());
    int rightShift = scale - DecimalRules.scaleOf(node.right());
    int shift = DecimalRules.scaleOf(node) - scale;
    return apply(
        node,
        (left, right) ->
            left.shift(leftShift)
                .add((subtracts ? right.negate() : right).shift(rightShift))
                .shift(shift),
        Trees.children(node),
        to);
  }

  private static dev.bellows.kernel.expression.Expression product(Multiply node, Translation to) {
    int shift =
        DecimalRules.scaleOf(node)
            - DecimalRules.scaleOf(node.left())
            - DecimalRules.scaleOf(node.right());
    return apply(
        node, (left, right) -> left.multiply(right).shift(shift), Trees.children(node), to);
  }

  private static dev.bellows.kernel.expression.Expression quotient(
      BinaryExpression node, Translation to) {
    int shift =
        DecimalRules.scaleOf(node)
            - DecimalRules.scaleOf(node.left())
            + DecimalRules.scaleOf(node.right());
    return apply(
        node,
        (left, right) -> left.shift(Math.max(0, shift)).divide(right.shift(Math.max(0, -shift))),
        Trees.children(node),
        to);
  }

  private static dev.bellows.kernel.expression.Expression rescale(
      Expression node, Expression value, Translation to) {
    if (!(node.dataType() instanceof DecimalType
        && (value.dataType() instanceof DecimalType || value.dataType() instanceof IntegralType))) {
      return Objects.requireNonNull(Rules.ALL.find(node.getClass())).translate(node, to);
    }
    int shift = DecimalRules.scaleOf(node) - DecimalRules.scaleOf(value);
    return apply(node, (number, unused) -> number.shift(shift), List.of(value), to);
  }

  private static dev.bellows.kernel.expression.Expression apply(
      Expression node, Operation operation, List<Expression> operands, Translation to) {
    if (!(node.dataType() instanceof DecimalType result)) {
      return to.declineTypes(node);
    }
    int precision = result.precision();
    ColumnFunction function =
        Functions.ofRows(
            Layout.typeOf(result),
            () -> {
              Wide bound = Wide.powerOfTen(precision);
              Wide left = new Wide();
              Wide right = new Wide();
              return (arguments, row, values) ->
                  operation
                      .apply(
                          left.load(arguments[0], row),
                          arguments.length > 1 ? right.load(arguments[1], row) : right)
                      .appendBelow(bound, values);
            });
    boolean checksTotal =
        node instanceof CheckOverflowInSum || node instanceof DecimalDivideWithOverflowCheck;
    return to.partial(node, checksTotal ? leavingNullTotals(function) : function, operands);
  }

  /** A null total has overflowed, and whether that is an error is Spark's to say. */
  private static ColumnFunction leavingNullTotals(ColumnFunction function) {
    return scope -> {
      ColumnFunction.Instance instance = function.open(scope);
      return (arguments, rows, leave) -> {
        IntStream.range(0, rows).filter(arguments[0]::isNull).forEach(leave);
        return instance.apply(arguments, rows, leave);
      };
    };
  }

  private static dev.bellows.kernel.expression.Expression less(
      Expression left, Expression right, Translation to) {
    return to.call(
        Comparisons.class, "less", Type.INT32, order(left, right, to), Expressions.constant(0));
  }

  private static dev.bellows.kernel.expression.Expression order(
      Expression left, Expression right, Translation to) {
    ColumnFunction function =
        Functions.ofRows(
            Type.INT32,
            () ->
                (arguments, row, result) -> {
                  result.appendWord(arguments[0].compare(row, arguments[1], row));
                  return true;
                });
    return to.step(Type.INT32, function, to.of(left), to.of(right));
  }
}
