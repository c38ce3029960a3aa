package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.offload.ShuffledJoin;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import scala.collection.immutable.Seq;

/** Joins partitions pairwise. Each task picks its own side to hash, so no order is kept. */
public final class ShuffledJoinLogic extends OperatorLogic<ShuffledHashJoinExec> {
  private static final long serialVersionUID = 1;

  public ShuffledJoinLogic(ShuffledHashJoinExec stock) {
    super("ShuffledHashJoin", stock, SPILL_SIZE, PLACEMENT);
  }

  @Override
  public Seq<SortOrder> outputOrdering() {
    return Scala.seq(List.of());
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, ShuffledHashJoinExec join, int[] wanted) {
    JoinLayout layout = JoinLayout.of(join, wanted);
    JoinPlan plan = layout.plan();
    Placement placement = Placement.of(node);
    return Pipeline.zip(
        Computation.over(node, node.children().head()).project(layout.left()),
        Computation.over(node, node.children().last()).project(layout.right()),
        node.longMetric(SPILL_SIZE),
        (left, right, scope) -> ShuffledJoin.create(left, right, plan, placement.open(scope)));
  }
}
