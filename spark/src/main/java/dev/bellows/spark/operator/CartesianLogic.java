package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.join.HashJoin;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.joins.CartesianProductExec;
import scala.Tuple2;

/** Joins each partition of one side with each of the other. */
public final class CartesianLogic extends OperatorLogic<CartesianProductExec> {
  private static final long serialVersionUID = 1;

  public CartesianLogic(CartesianProductExec stock) {
    super("CartesianProduct", stock, SPILL_SIZE);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, CartesianProductExec join, int[] wanted) {
    JoinLayout layout = JoinLayout.of(join, wanted);
    JoinPlan plan = layout.plan();
    // Each side's partition becomes one operator.
    RDD<Operator> left =
        Pipeline.map(
            Computation.over(node, node.children().head()).project(layout.left()),
            (rows, scope) -> rows);
    RDD<Operator> right =
        Pipeline.map(
            Computation.over(node, node.children().last()).project(layout.right()),
            (rows, scope) -> rows);
    return Pipeline.transform(
        left.cartesian(right, Pipeline.tag()),
        node.longMetric(SPILL_SIZE),
        false,
        (pairs, scope) -> {
          Tuple2<Operator, Operator> pair = pairs.next();
          return Scala.single(HashJoin.create(pair._1(), pair._2(), plan, scope));
        });
  }
}
