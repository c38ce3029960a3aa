package dev.bellows.spark.operator;

import dev.bellows.kernel.device.SortKey;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.expression.OrderBytes;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NullsFirst$;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.immutable.Seq;

/** Keys that rows are grouped, joined, sorted or partitioned by. */
public final class Keys {
  private Keys() {}

  /** Why these cannot be our keys, if they cannot. */
  public static Optional<String> obstacle(List<? extends Expression> keys) {
    return keys.stream()
        .filter(key -> !Layout.canEquate(key.dataType()))
        .map(key -> "the key " + key + " has the type " + key.dataType().sql())
        .findFirst();
  }

  public static Optional<String> orderObstacle(Seq<SortOrder> order) {
    return obstacle(Scala.list(order));
  }

  /** Adds to {@code columns} the expressions that the order needs and they lack. */
  public static List<SortKey> sortKeys(Seq<SortOrder> order, List<Expression> columns) {
    List<SortKey> keys = new ArrayList<>();
    for (SortOrder one : Scala.list(order)) {
      keys.add(
          new SortKey(
              Inputs.placeAmong(columns, List.of(sortable(one.child())))[0],
              !one.isAscending(),
              one.nullOrdering().equals(NullsFirst$.MODULE$)));
    }
    return keys;
  }

  /** The same, for only the keys' places. */
  public static int[] ordinals(Seq<SortOrder> order, List<Expression> columns) {
    return sortKeys(order, columns).stream().mapToInt(SortKey::column).toArray();
  }

  /** A flat value that sorts as this one does. */
  public static Expression sortable(Expression key) {
    return Layout.canCompare(key.dataType()) ? key : OrderBytes.of(key);
  }

  /** Whether each can be computed for rows that Spark would never compare by it. */
  static boolean arePure(List<SortOrder> order, SparkPlan input) {
    return order.stream()
        .map(SortOrder::child)
        .allMatch(
            key ->
                key instanceof Attribute
                    || (!Trees.anyMatch(key, PlanExpression.class::isInstance)
                        && Formulas.of(key, Trees.output(input)).pure()));
  }
}
