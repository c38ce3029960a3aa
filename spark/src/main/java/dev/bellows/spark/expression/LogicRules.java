package dev.bellows.spark.expression;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.math.BigInteger;
import java.math.RoundingMode;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.DynamicPruningExpression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.KnownFloatingPointNormalized;
import org.apache.spark.sql.catalyst.expressions.KnownNotNull;
import org.apache.spark.sql.catalyst.expressions.KnownNullable;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.Not;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** Literals, logic, nulls and conditionals. */
final class LogicRules {
  private LogicRules() {}

  static void register(Rules rules) {
    rules.add(Literal.class, LogicRules::literal);
    rules.add(And.class, (and, to) -> Expressions.and(to.of(and.left()), to.of(and.right())));
    rules.add(Or.class, (or, to) -> Expressions.or(to.of(or.left()), to.of(or.right())));
    rules.add(Not.class, (not, to) -> to.not(to.of(not.child())));
    rules.add(IsNull.class, (test, to) -> Expressions.isNull(to.of(test.child())));
    rules.add(IsNotNull.class, (test, to) -> to.not(Expressions.isNull(to.of(test.child()))));
    rules.add(
        If.class,
        (choice, to) ->
            Expressions.choose(
                to.of(choice.predicate()), to.of(choice.trueValue()), to.of(choice.falseValue())));
    rules.add(CaseWhen.class, LogicRules::caseWhen);
    rules.add(Coalesce.class, LogicRules::coalesce);
    rules.add(TryEval.class, (attempt, to) -> to.infallibly(() -> to.of(attempt.child())));
    rules.add(KnownNotNull.class, (known, to) -> to.of(known.child()));
    rules.add(KnownNullable.class, (known, to) -> to.of(known.child()));
    rules.add(KnownFloatingPointNormalized.class, (known, to) -> to.of(known.child()));
    rules.add(DynamicPruningExpression.class, (pruning, to) -> to.of(pruning.child()));
  }

  static Expression literal(Literal literal, Translation to) {
    Object value = literal.value();
    Type type = Translation.typeOf(literal);
    if (value == null) {
      return new Expression.Null(type);
    }
    if (value instanceof UTF8String text) {
      return new Expression.Text(text.getBytes());
    }
    if (value instanceof byte[] bytes) {
      return new Expression.Text(bytes);
    }
    if (value instanceof Boolean truth) {
      return new Expression.Constant(truth ? 1 : 0, type);
    }
    if (value instanceof Decimal decimal && literal.dataType() instanceof DecimalType declared) {
      BigInteger unscaled =
          decimal
              .toJavaBigDecimal()
              .setScale(declared.scale(), RoundingMode.HALF_UP)
              .unscaledValue();
      return unscaled.bitLength() < 64
          ? new Expression.Constant(unscaled.longValue(), type)
          : to.decline(literal, "the literal " + literal + " is wider than 64 bits");
    }
    if (value instanceof Number number) {
      long word =
          type.isFloating() ? Double.doubleToRawLongBits(number.doubleValue()) : number.longValue();
      return new Expression.Constant(word, type);
    }
    if (Layout.canNest(literal.dataType())) {
      return new Expression.Text(
          UnsafeProjection.create(literal).apply(InternalRow.empty()).getBinary(0));
    }
    return to.decline(literal, "literals of type " + literal.dataType().sql() + " have no kernel");
  }

  private static Expression caseWhen(CaseWhen expression, Translation to) {
    Expression result =
        expression.elseValue().isDefined()
            ? to.of(expression.elseValue().get())
            : new Expression.Null(Translation.typeOf(expression));
    var branches = Scala.list(expression.branches());
    for (int i = branches.size() - 1; i >= 0; i--) {
      result = Expressions.choose(to.of(branches.get(i)._1()), to.of(branches.get(i)._2()), result);
    }
    return result;
  }

  private static Expression coalesce(Coalesce expression, Translation to) {
    return Trees.children(expression).stream()
        .map(to::of)
        .reduce(Expressions::coalesce)
        .orElseThrow();
  }
}
