package dev.bellows.spark.expression;

import dev.bellows.engine.term.ArrayFunctions;
import dev.bellows.engine.term.ColumnFunction;
import dev.bellows.engine.term.Functions;
import dev.bellows.engine.term.NestedFunctions;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.text.Edits;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.ArrayDistinct;
import org.apache.spark.sql.catalyst.expressions.ArrayExcept;
import org.apache.spark.sql.catalyst.expressions.ArrayIntersect;
import org.apache.spark.sql.catalyst.expressions.ArrayMax;
import org.apache.spark.sql.catalyst.expressions.ArrayMin;
import org.apache.spark.sql.catalyst.expressions.ArrayPosition;
import org.apache.spark.sql.catalyst.expressions.ArraySort;
import org.apache.spark.sql.catalyst.expressions.ArrayUnion;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.CaseWhen;
import org.apache.spark.sql.catalyst.expressions.CreateArray$;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Flatten;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.catalyst.expressions.Or;
import org.apache.spark.sql.catalyst.expressions.Reverse;
import org.apache.spark.sql.catalyst.expressions.Size;
import org.apache.spark.sql.catalyst.expressions.Slice;
import org.apache.spark.sql.catalyst.expressions.SortArray;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataTypes;

/** Functions that rearrange arrays. */
final class ArrayRules {
  private static final Expression NO_PREFIX = new Literal(0, DataTypes.IntegerType);

  private ArrayRules() {}

  static void register(Rules rules) {
    rules.add(
        SortArray.class,
        (sort, to) ->
            to.total(
                sort,
                Literals.value(sort.ascendingOrder(), Boolean.class)
                    .flatMap(
                        ascending ->
                            comparing(
                                sort, layout -> ArrayFunctions.sort(layout, !ascending, false))),
                sort.base()));
    rules.add(
        ArraySort.class,
        (sort, to) ->
            to.partial(
                sort,
                isDescending(sort.function())
                    .flatMap(
                        descending ->
                            comparing(
                                sort, layout -> ArrayFunctions.sort(layout, descending, true))),
                sort.argument()));
    rules.add(
        ArrayMax.class,
        (max, to) ->
            to.total(
                max,
                comparing(max.child(), layout -> ArrayFunctions.extreme(layout, 1)),
                max.child()));
    rules.add(
        ArrayMin.class,
        (min, to) ->
            to.total(
                min,
                comparing(min.child(), layout -> ArrayFunctions.extreme(layout, -1)),
                min.child()));
    rules.add(
        Reverse.class,
        (reverse, to) ->
            to.total(
                reverse,
                reverse.dataType() instanceof ArrayType
                    ? moving(reverse, ArrayFunctions::reverse)
                    : Optional.of(Functions.ofText(Type.BYTES, Edits::reverse)),
                reverse.child()));
    rules.add(
        Flatten.class,
        (flatten, to) ->
            to.total(flatten, moving(flatten, ArrayFunctions::flatten), flatten.child()));
    rules.add(
        Slice.class,
        (slice, to) ->
            moving(slice, ArrayFunctions::slice)
                .map(function -> to.partial(slice, function, Trees.children(slice)))
                .orElseGet(() -> to.declineTypes(slice)));
    rules.add(ArrayDistinct.class, (set, to) -> distinct(set, set.child(), NO_PREFIX, false, to));
    rules.add(
        ArrayUnion.class,
        (set, to) -> distinct(set, joined(Trees.children(set)), NO_PREFIX, false, to));
    rules.add(ArrayExcept.class, (set, to) -> sieved(set, false, to));
    rules.add(ArrayIntersect.class, (set, to) -> sieved(set, true, to));
    rules.add(ArrayPosition.class, ArrayRules::position);
  }

  /** Null if any of the arrays is. */
  static Expression joined(List<Expression> arrays) {
    return new Flatten(CreateArray$.MODULE$.apply(Scala.seq(arrays)));
  }

  private static dev.bellows.kernel.expression.Expression sieved(
      BinaryExpression node, boolean inBoth, Translation to) {
    return distinct(
        node,
        joined(List.of(node.right(), node.left())),
        new Size(node.right(), false),
        inBoth,
        to);
  }

  private static dev.bellows.kernel.expression.Expression distinct(
      Expression node, Expression array, Expression prefix, boolean inPrefix, Translation to) {
    return comparing(node, layout -> ArrayFunctions.distinct(layout, inPrefix))
        .map(function -> to.step(Type.BYTES, function, to.of(array), to.of(prefix)))
        .orElseGet(() -> to.declineTypes(node));
  }

  private static dev.bellows.kernel.expression.Expression position(
      ArrayPosition search, Translation to) {
    var index =
        to.step(
            Type.INT32,
            NestedFunctions.indexOf(Layout.of(search.right().dataType())),
            to.of(search.left()),
            to.comparable(search.right()));
    return Expressions.choose(
        to.call(Comparisons.class, "less", Type.INT32, index, Expressions.constant(0)),
        Expressions.constant(0),
        to.call(Integers.class, "add", Type.INT64, index, Expressions.constant(1)));
  }

  private static Optional<ColumnFunction> moving(
      Expression array, Function<FieldLayout, ColumnFunction> function) {
    return Optional.of(NestedRules.elementOf(array))
        .filter(Layout::canNest)
        .map(Layout::of)
        .map(function);
  }

  private static Optional<ColumnFunction> comparing(
      Expression array, Function<FieldLayout, ColumnFunction> function) {
    return Layout.canCompare(NestedRules.elementOf(array))
        ? moving(array, function)
        : Optional.empty();
  }

  /** A comparator that only compares its two arguments shows its order on any two values. */
  private static Optional<Boolean> isDescending(Expression comparator) {
    if (!(comparator instanceof LambdaFunction lambda) || !onlyCompares(lambda.function())) {
      return Optional.empty();
    }
    int rising = signOf(lambda, 0, 1);
    return Math.abs(rising) == 1 && signOf(lambda, 1, 0) == -rising && signOf(lambda, 0, 0) == 0
        ? Optional.of(rising > 0)
        : Optional.empty();
  }

  private static boolean onlyCompares(Expression part) {
    if (part instanceof BinaryComparison || part instanceof IsNull || part instanceof IsNotNull) {
      return part.children().forall(NamedLambdaVariable.class::isInstance);
    }
    return (part instanceof Literal
            || part instanceof If
            || part instanceof CaseWhen
            || part instanceof And
            || part instanceof Or)
        && part.children().forall(ArrayRules::onlyCompares);
  }

  /** Gives 2 if it is null, or reads a variable of another function. */
  private static int signOf(LambdaFunction comparator, int first, int second) {
    List<ExprId> names =
        Scala.<NamedExpression>list(comparator.arguments()).stream()
            .map(NamedExpression::exprId)
            .toList();
    Expression applied =
        Trees.replace(
            comparator.function(),
            part ->
                part instanceof NamedLambdaVariable variable && names.contains(variable.exprId())
                    ? new Literal(
                        names.indexOf(variable.exprId()) == 0 ? first : second,
                        DataTypes.IntegerType)
                    : null);
    return !Trees.anyMatch(applied, NamedLambdaVariable.class::isInstance)
            && applied.eval(InternalRow.empty()) instanceof Integer order
        ? Integer.signum(order)
        : 2;
  }
}
