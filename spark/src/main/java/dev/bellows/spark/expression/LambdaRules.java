package dev.bellows.spark.expression;

import dev.bellows.engine.term.Fold;
import dev.bellows.engine.term.Lambda;
import dev.bellows.engine.term.Term;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.ArrayAggregate;
import org.apache.spark.sql.catalyst.expressions.ArrayExists;
import org.apache.spark.sql.catalyst.expressions.ArrayFilter;
import org.apache.spark.sql.catalyst.expressions.ArrayForAll;
import org.apache.spark.sql.catalyst.expressions.ArrayTransform;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.SimpleHigherOrderFunction;
import org.apache.spark.sql.types.DataType;

/**
 * Higher-order functions of arrays. A body reads its two variables, and then the columns that it
 * captures.
 */
final class LambdaRules {
  private LambdaRules() {}

  static void register(Rules rules) {
    rules.add(ArrayTransform.class, (call, to) -> each(call, Lambda.Kind.TRANSFORM, to));
    rules.add(ArrayFilter.class, (call, to) -> each(call, Lambda.Kind.FILTER, to));
    rules.add(ArrayForAll.class, (call, to) -> each(call, Lambda.Kind.FORALL, to));
    rules.add(
        ArrayExists.class,
        (call, to) ->
            call.followThreeValuedLogic()
                ? each(call, Lambda.Kind.EXISTS, to)
                : to.declineTypes(call));
    rules.add(ArrayAggregate.class, LambdaRules::fold);
  }

  private static dev.bellows.kernel.expression.Expression each(
      SimpleHigherOrderFunction call, Lambda.Kind kind, Translation to) {
    DataType element = NestedRules.elementOf(call.argument());
    if (!(call.function() instanceof LambdaFunction function)
        || !Layout.canNest(element)
        || !Layout.canNest(function.dataType())) {
      return to.declineTypes((Expression) call);
    }
    Lambda lambda =
        new Lambda(kind, Layout.of(element), bodyOf(function, to), Layout.of(function.dataType()));
    return to.step(
        Translation.typeOf((Expression) call),
        lambda,
        operands(List.of(call.argument()), function, to));
  }

  private static dev.bellows.kernel.expression.Expression fold(
      ArrayAggregate call, Translation to) {
    DataType element = NestedRules.elementOf(call.argument());
    if (!(call.merge() instanceof LambdaFunction merge
            && call.finish() instanceof LambdaFunction finish
            && finish.function().equals(finish.arguments().head()))
        || !Layout.canNest(element)
        || !Layout.canNest(call.dataType())) {
      return to.decline(call, "aggregate has no kernel for these values, or with a last step");
    }
    Type type = Translation.typeOf(call);
    return to.step(
        type,
        new Fold(Layout.of(element), bodyOf(merge, to), type),
        operands(List.of(call.argument(), call.zero()), merge, to));
  }

  private static dev.bellows.kernel.expression.Expression[] operands(
      List<Expression> own, LambdaFunction function, Translation to) {
    return Stream.concat(own.stream(), HostCalls.columnsOf(function.function()).stream())
        .map(to::of)
        .toArray(dev.bellows.kernel.expression.Expression[]::new);
  }

  private static Term bodyOf(LambdaFunction function, Translation to) {
    List<ExprId> variables =
        Scala.list(function.arguments()).stream().map(NamedExpression::exprId).toList();
    return to.separately(
        Trees.replace(
            HostCalls.over(function.function(), HostCalls.columnsOf(function.function()), 2),
            part ->
                part instanceof NamedLambdaVariable variable
                        && variables.contains(variable.exprId())
                    ? new BoundReference(
                        variables.indexOf(variable.exprId()), variable.dataType(), true)
                    : null));
  }
}
