package dev.bellows.spark.expression;

import static dev.bellows.kernel.expression.Expressions.constant;
import static dev.bellows.kernel.expression.Expressions.isNull;

import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.Packing;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Strings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryComparison;
import org.apache.spark.sql.catalyst.expressions.EqualNullSafe;
import org.apache.spark.sql.catalyst.expressions.EqualTo;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.In;
import org.apache.spark.sql.catalyst.expressions.InSet;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.types.DataType;
import scala.jdk.javaapi.CollectionConverters;

/** Comparisons and IN lists. */
final class ComparisonRules {
  private static final int MAX_CHAINED_MEMBERS = 8;

  private ComparisonRules() {}

  static void register(Rules rules) {
    rules.add(EqualTo.class, (test, to) -> equal(left(test, to), right(test, to), to));
    rules.add(LessThan.class, (test, to) -> less(left(test, to), right(test, to), to));
    rules.add(GreaterThan.class, (test, to) -> less(right(test, to), left(test, to), to));
    rules.add(
        LessThanOrEqual.class, (test, to) -> to.not(less(right(test, to), left(test, to), to)));
    rules.add(
        GreaterThanOrEqual.class, (test, to) -> to.not(less(left(test, to), right(test, to), to)));
    rules.add(EqualNullSafe.class, ComparisonRules::equalNullSafe);
    rules.add(In.class, ComparisonRules::in);
    rules.add(InSet.class, ComparisonRules::inSet);
  }

  private static Expression left(BinaryComparison test, Translation to) {
    return ranked(to.comparable(test.left()), to);
  }

  private static Expression right(BinaryComparison test, Translation to) {
    return ranked(to.comparable(test.right()), to);
  }

  private static Expression ranked(Expression value, Translation to) {
    return value.type().isFloating() ? to.call(Floats.class, "rank", Type.INT64, value) : value;
  }

  private static Expression equal(Expression left, Expression right, Translation to) {
    Class<?> owner = left.type() == Type.BYTES ? Strings.class : Comparisons.class;
    return to.call(owner, "equal", Type.INT32, left, right);
  }

  private static Expression less(Expression left, Expression right, Translation to) {
    return left.type() == Type.BYTES
        ? less(to.call(Strings.class, "compare", Type.INT32, left, right), constant(0), to)
        : to.call(Comparisons.class, "less", Type.INT32, left, right);
  }

  private static Expression equalNullSafe(EqualNullSafe test, Translation to) {
    Expression left = left(test, to);
    Expression right = right(test, to);
    return Expressions.coalesce(
        equal(left, right, to), Expressions.and(isNull(left), isNull(right)));
  }

  private static Expression in(In test, Translation to) {
    List<Expression> members = Scala.list(test.list()).stream().map(to::of).toList();
    return membership(test, to.comparable(test.value()), members, to);
  }

  private static Expression inSet(InSet test, Translation to) {
    DataType type = test.child().dataType();
    if (Layout.typeOf(type).isFloating()) {
      return to.decline(test, "Spark's sets of floating values tell the two zeros apart");
    }
    List<Expression> members = new ArrayList<>();
    for (Object member : CollectionConverters.asJava(test.hset())) {
      members.add(LogicRules.literal(new Literal(member, type), to));
    }
    return membership(test, to.comparable(test.child()), members, to);
  }

  private static Expression membership(
      org.apache.spark.sql.catalyst.expressions.Expression test,
      Expression value,
      List<Expression> members,
      Translation to) {
    if (members.isEmpty()) {
      return to.decline(test, "the list is empty");
    }
    boolean constant = members.stream().allMatch(ComparisonRules::isConstant);
    boolean chain = value instanceof Expression.Input && members.size() <= MAX_CHAINED_MEMBERS;
    if (constant && !chain && !value.type().isFloating()) {
      return search(value, members, to);
    }
    return members.stream()
        .map(member -> equal(ranked(value, to), ranked(member, to), to))
        .reduce(Expressions::or)
        .orElseThrow();
  }

  private static boolean isConstant(Expression member) {
    return member.children().isEmpty() && !(member instanceof Expression.Input);
  }

  private static Expression search(Expression value, List<Expression> members, Translation to) {
    List<Expression> present =
        members.stream().filter(m -> !(m instanceof Expression.Null)).toList();
    Expression found =
        value.type() == Type.BYTES
            ? to.call(Strings.class, "inSet", Type.INT32, value, stringSet(present))
            : to.call(Comparisons.class, "inSet", Type.INT32, value, wordSet(present));
    return present.size() == members.size()
        ? found
        : Expressions.or(found, new Expression.Null(Type.INT32));
  }

  private static Expression stringSet(List<Expression> members) {
    return Packing.stringSet(members.stream().map(m -> ((Expression.Text) m).bytes()).toList());
  }

  private static Expression wordSet(List<Expression> members) {
    return Packing.wordSet(
        members.stream().mapToLong(m -> ((Expression.Constant) m).word()).toArray());
  }
}
