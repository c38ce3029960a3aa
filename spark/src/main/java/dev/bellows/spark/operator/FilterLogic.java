package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Trees;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Over our scan, hands the condition down, so that columns are decoded only for rows that pass. */
public final class FilterLogic extends OperatorLogic<FilterExec> {
  private static final long serialVersionUID = 1;

  public FilterLogic(FilterExec stock) {
    super("Filter", stock, PLACEMENT);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, FilterExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    if (child instanceof BellowsExec scan
        && scan.logic() instanceof ScanLogic logic
        && plan.condition().deterministic()) {
      return logic.filtered(scan, node, plan, wanted);
    }
    return Computation.of(node, Trees.output(child))
        .where(plan)
        .project(Trees.pick(Trees.output(child), wanted));
  }
}
