package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ProjectExec;

/** Computes only the columns that its parent wants, where Spark would too. */
public final class ProjectLogic extends OperatorLogic<ProjectExec> {
  private static final long serialVersionUID = 1;

  public ProjectLogic(ProjectExec stock) {
    super("Project", stock, PLACEMENT);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, ProjectExec plan, int[] wanted) {
    Computation computation = Computation.of(node, Trees.output(node.children().head()));
    List<Expression> columns = Trees.expressions(plan.projectList());
    if (wanted.length == columns.size()
        || columns.stream().allMatch(Attribute.class::isInstance)
        || Trees.isGenerated(plan)) {
      return computation.project(Trees.pick(columns, wanted));
    }
    return Pipeline.map(
        computation.project(columns), (rows, scope) -> Operators.select(rows, wanted));
  }
}
