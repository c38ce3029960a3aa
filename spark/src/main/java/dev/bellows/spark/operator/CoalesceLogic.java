package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.task.Pipeline;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.CoalesceExec;
import scala.Option;

/** Joins partitions up, with no shuffle. */
public final class CoalesceLogic extends OperatorLogic<CoalesceExec> {
  private static final long serialVersionUID = 1;

  public CoalesceLogic(CoalesceExec stock) {
    super("Coalesce", stock);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, CoalesceExec plan, int[] wanted) {
    RDD<Operator> input = Inputs.batches(node.children().head(), wanted);
    // Spark promises its parent that a single partition is there.
    return (plan.numPartitions() == 1 ? Pipeline.atLeastOnePartition(input) : input)
        .coalesce(plan.numPartitions(), false, Option.empty(), null);
  }
}
