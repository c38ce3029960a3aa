package dev.bellows.spark.expression;

import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BinaryExpression;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.HigherOrderFunction;
import org.apache.spark.sql.catalyst.expressions.TernaryExpression;
import org.apache.spark.sql.catalyst.expressions.TryEval;
import org.apache.spark.sql.catalyst.expressions.UnaryExpression;

/** Rewrites a node for Spark to evaluate over columns that hold its operands. */
final class HostCalls {
  private HostCalls() {}

  /**
   * What to compute for a node that has no rule: its children if it reads them all, or else its
   * columns.
   */
  static List<Expression> operandsOf(Expression node) {
    boolean eager =
        node.nullIntolerant()
            || node instanceof UnaryExpression
            || node instanceof BinaryExpression
            || node instanceof TernaryExpression;
    List<Expression> children =
        Trees.children(node).stream().filter(HostCalls::readsColumns).toList();
    boolean separable =
        eager
            && !(node instanceof TryEval
                || node instanceof HigherOrderFunction
                || node instanceof CheckOverflowInTableInsert)
            && children.stream().allMatch(child -> Layout.canCarry(child.dataType()));
    return separable ? children : columnsOf(node);
  }

  static List<Expression> columnsOf(Expression node) {
    return Trees.collect(node, BoundReference.class).stream()
        .<Expression>map(read -> read)
        .distinct()
        .toList();
  }

  /** Operand {@code i} becomes column {@code first + i}. */
  static Expression over(Expression node, List<? extends Expression> operands, int first) {
    return Trees.replace(
        node,
        part -> {
          int index = operands.indexOf(part);
          return index < 0 ? null : new BoundReference(first + index, part.dataType(), true);
        });
  }

  private static boolean readsColumns(Expression node) {
    return Trees.anyMatch(node, BoundReference.class::isInstance);
  }
}
