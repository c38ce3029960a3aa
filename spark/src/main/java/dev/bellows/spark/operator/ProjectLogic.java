package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.interop.Trees;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.execution.ProjectExec;

/** Computes only the columns that its parent wants. */
public final class ProjectLogic extends OperatorLogic<ProjectExec> {
  private static final long serialVersionUID = 1;

  public ProjectLogic(ProjectExec stock) {
    super("Project", stock, PLACEMENT);
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, ProjectExec plan, int[] wanted) {
    return Computation.of(node, Trees.output(node.children().head()))
        .project(Trees.pick(Trees.expressions(plan.projectList()), wanted));
  }
}
