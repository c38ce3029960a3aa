package dev.bellows.spark.operator;

import dev.bellows.engine.join.JoinPlan;
import dev.bellows.kernel.column.Type;
import dev.bellows.spark.expression.Conjuncts;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GreaterThan;
import org.apache.spark.sql.catalyst.expressions.GreaterThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.LessThan;
import org.apache.spark.sql.catalyst.expressions.LessThanOrEqual;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BaseJoinExec;

/**
 * Finds a range in a join's condition: one test that a left value is at most a right one, and one
 * the other way round. Rows whose ranges do not overlap then need not be tried.
 */
record Bands(Expression leftStart, Expression leftEnd, Expression rightStart, Expression rightEnd) {
  /**
   * Only tests that cannot fail may come before these, as pairs that are not tried raise no error.
   */
  static Optional<Bands> of(BaseJoinExec join) {
    List<Expression> rising = null;
    List<Expression> falling = null;
    List<Attribute> both =
        Stream.concat(Trees.output(join.left()).stream(), Trees.output(join.right()).stream())
            .toList();
    for (Expression test :
        Scala.optional(join.condition()).map(Conjuncts::split).orElse(List.of())) {
      List<Expression> pair = lesserAndGreater(test);
      if (rising == null && crosses(pair, join.left(), join.right())) {
        rising = pair;
      } else if (falling == null && crosses(pair, join.right(), join.left())) {
        falling = pair;
      } else if (!Formulas.of(test, both).pure()) {
        break;
      }
      if (rising != null && falling != null) {
        return Optional.of(
            new Bands(
                tried(rising.get(0)),
                tried(falling.get(1)),
                tried(falling.get(0)),
                tried(rising.get(1))));
      }
    }
    return Optional.empty();
  }

  /** Adds the two expressions to a side's columns. */
  JoinPlan.Band placeAmong(List<Expression> columns, boolean left) {
    int[] places =
        Inputs.placeAmong(
            columns, left ? List.of(leftStart, leftEnd) : List.of(rightStart, rightEnd));
    return new JoinPlan.Band(places[0], places[1]);
  }

  private static List<Expression> lesserAndGreater(Expression test) {
    if (test instanceof LessThan || test instanceof LessThanOrEqual) {
      return Trees.children(test);
    }
    return test instanceof GreaterThan || test instanceof GreaterThanOrEqual
        ? List.of(test.children().last(), test.children().head())
        : List.of();
  }

  private static boolean crosses(List<Expression> pair, SparkPlan first, SparkPlan second) {
    return !pair.isEmpty() && isIntegerOf(pair.get(0), first) && isIntegerOf(pair.get(1), second);
  }

  private static boolean isIntegerOf(Expression value, SparkPlan side) {
    Type type = Layout.typeOf(value.dataType());
    return (type == Type.INT32 || type == Type.INT64)
        && value.references().nonEmpty()
        && value.references().subsetOf(side.outputSet())
        && Formulas.of(value, Trees.output(side)).kernel() != null;
  }

  /** A value that fails becomes null, which rules no pair out. */
  private static Expression tried(Expression value) {
    return value instanceof Attribute ? value : new TryEval(value);
  }
}
