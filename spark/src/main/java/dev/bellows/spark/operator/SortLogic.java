package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.offload.SortStage;
import dev.bellows.engine.sort.ExternalSort;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.Optional;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Sorts each partition. */
public final class SortLogic extends OperatorLogic<SortExec> {
  private static final long serialVersionUID = 1;

  public SortLogic(SortExec stock) {
    super("Sort", stock, SPILL_SIZE, PLACEMENT);
  }

  /** Spark reads a later key only to break a tie, unless a shuffle by range has read them all. */
  public static Optional<String> obstacle(SortExec sort) {
    boolean eager =
        sort.child().outputPartitioning() instanceof RangePartitioning
            || Keys.arePure(
                Scala.<SortOrder>list(sort.sortOrder()).stream().skip(1).toList(), sort.child());
    return eager
        ? Keys.orderObstacle(sort.sortOrder())
        : Optional.of("a key may fail in rows that Spark would not compare by it");
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, SortExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    List<Expression> columns = Trees.pick(Trees.output(child), wanted);
    List<SortKey> keys = Keys.sortKeys(plan.sortOrder(), columns);
    List<Type> types = Layout.typesOf(Layout.dataTypes(columns));
    int[] outputs = Operators.firstOrdinals(wanted.length);
    RDD<Operator> sorted =
        Pipeline.offload(
            Computation.over(node, child).project(columns),
            Placement.of(node),
            node.longMetric(SPILL_SIZE),
            scope -> new SortStage(types, keys, ExternalSort.NO_LIMIT, scope));
    return outputs.length == types.size()
        ? sorted
        : Pipeline.offload(
            sorted,
            Placement.unmetered(node),
            null,
            scope -> ComputeStage.selecting(types, outputs, scope));
  }
}
