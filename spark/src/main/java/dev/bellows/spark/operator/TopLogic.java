package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.offload.SortStage;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.spark.exchange.BlockShuffle;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Takes each partition's first rows, then the first of those. */
public final class TopLogic extends OperatorLogic<TakeOrderedAndProjectExec> {
  private static final long serialVersionUID = 1;

  public TopLogic(TakeOrderedAndProjectExec stock) {
    super("TopN", stock, SPILL_SIZE, PLACEMENT);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, TakeOrderedAndProjectExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    List<Expression> outputs = Trees.pick(Trees.expressions(plan.projectList()), wanted);
    List<Attribute> read = Trees.output(child);
    read = Trees.pick(read, Inputs.referenced(read, outputs));
    List<Expression> columns = new ArrayList<>(read);
    List<SortKey> keys = Keys.sortKeys(plan.sortOrder(), columns);
    List<Type> types = Layout.typesOf(Layout.dataTypes(columns));
    int limit = plan.limit();
    int offset = plan.offset();
    Pipeline.StageMaker top = scope -> new SortStage(types, keys, limit, scope);
    SQLMetric spilled = node.longMetric(SPILL_SIZE);
    Placement placement = Placement.of(node);
    RDD<Operator> first =
        Pipeline.offload(Computation.over(node, child).project(columns), placement, spilled, top);
    if (first.getNumPartitions() != 1) {
      first =
          Pipeline.offload(
              BlockShuffle.toOnePartition(node, first, types), placement, spilled, top);
    }
    List<Formula> formulas = Formulas.of(outputs, read);
    return Pipeline.map(
        first,
        (input, scope) ->
            new ProjectOperator(Operators.limit(input, offset, limit), formulas, scope));
  }
}
