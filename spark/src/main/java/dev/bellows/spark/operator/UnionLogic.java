package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.rdd.SQLPartitioningAwareUnionRDD;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.UnionExec;

/** Lines up its children's partitions, or joins them in step where it keeps their partitioning. */
public final class UnionLogic extends OperatorLogic<UnionExec> {
  private static final long serialVersionUID = 1;

  public UnionLogic(UnionExec stock) {
    super("Union", stock);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, UnionExec plan, int[] wanted) {
    List<RDD<Operator>> parts = new ArrayList<>();
    Trees.children(node).forEach(child -> parts.add(Inputs.batches(child, wanted)));
    SparkContext context = node.sparkContext();
    Partitioning partitioning = plan.outputPartitioning();
    if (partitioning instanceof UnknownPartitioning
        || parts.stream().allMatch(part -> part.getNumPartitions() == 0)) {
      return context.union(Scala.seq(parts), Pipeline.tag());
    }
    parts.removeIf(part -> part.getNumPartitions() == 0);
    return new SQLPartitioningAwareUnionRDD<>(
        context, Scala.seq(parts), partitioning.numPartitions(), Pipeline.tag());
  }
}
