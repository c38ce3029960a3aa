package dev.bellows.spark.plan;

import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.BroadcastJoinLogic;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.BroadcastHashJoinExec;

/**
 * Moves expressions from below a broadcast join's streamed side to above the join. Spark's
 * generated code computes them only for rows that the join keeps, so the others raise no error.
 */
final class LateProjection {
  private LateProjection() {}

  static SparkPlan apply(SparkPlan plan) {
    SparkPlan node = plan.mapChildren(LateProjection::apply);
    if (node instanceof BroadcastHashJoinExec join) {
      return postpone(join);
    }
    return node instanceof ProjectExec project ? merge(project) : node;
  }

  private static SparkPlan postpone(BroadcastHashJoinExec join) {
    int streamed = BroadcastJoinLogic.buildsLeft(join) ? 1 : 0;
    if (!(join.children().apply(streamed) instanceof ProjectExec project)
        || !isDeterministic(project)
        || !Trees.isGenerated(project)
        || !Trees.isGenerated(join)) {
      return join;
    }
    List<NamedExpression> early = new ArrayList<>();
    List<NamedExpression> late = new ArrayList<>();
    for (NamedExpression column : Scala.list(project.projectList())) {
      boolean computed = Trees.withoutAlias((Expression) column).children().nonEmpty();
      (computed && !join.references().contains(column) ? late : early).add(column);
    }
    if (late.isEmpty()) {
      return join;
    }
    for (NamedExpression column : late) {
      List<Attribute> read = Scala.list(((Expression) column).references().toSeq());
      read.stream().filter(attribute -> !early.contains(attribute)).forEach(early::add);
    }
    List<SparkPlan> sides = Trees.children(join);
    sides.set(streamed, like(project, early, project.child()));
    return like(join, defined(Trees.output(join), late), join.withNewChildren(Scala.seq(sides)));
  }

  /** Lets what was moved above one join go on past the next. */
  private static SparkPlan merge(ProjectExec project) {
    if (project.child() instanceof ProjectExec below
        && isDeterministic(below)
        && project.projectList().forall(Attribute.class::isInstance)) {
      return like(
          project, defined(Trees.output(project), Scala.list(below.projectList())), below.child());
    }
    return project;
  }

  private static List<NamedExpression> defined(
      List<Attribute> outputs, List<NamedExpression> definitions) {
    List<Attribute> names = definitions.stream().map(NamedExpression::toAttribute).toList();
    List<NamedExpression> columns = new ArrayList<>();
    for (Attribute output : outputs) {
      int index = Trees.indexOf(names, output);
      columns.add(index < 0 ? output : definitions.get(index));
    }
    return columns;
  }

  private static boolean isDeterministic(ProjectExec project) {
    return !Trees.anyExpression(project, part -> !part.deterministic());
  }

  private static SparkPlan like(
      SparkPlan original, List<NamedExpression> columns, SparkPlan child) {
    ProjectExec project = new ProjectExec(Scala.seq(columns), child);
    project.copyTagsFrom(original);
    return project;
  }
}
