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
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Sorts each partition. */
public final class SortLogic extends OperatorLogic<SortExec> {
  private static final long serialVersionUID = 1;

  public SortLogic(SortExec stock) {
    super("Sort", stock, SPILL_SIZE, PLACEMENT);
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
