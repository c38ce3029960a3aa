package dev.bellows.spark.operator;

import dev.bellows.bridge.BellowsExec;
import dev.bellows.engine.compute.ExpandOperator;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.expression.Formulas;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Repeats its input for each grouping set. The rows of each set keep their order. */
public final class ExpandLogic extends OperatorLogic<ExpandExec> {
  private static final Set<String> SET_NUMBERS = Set.of("spark_grouping_id", "gid");
  private static final long serialVersionUID = 1;

  public ExpandLogic(ExpandExec stock) {
    super("Expand", stock);
  }

  /** Ours gives a batch for each projection in turn, which only an aggregate cannot tell. */
  public static Optional<String> obstacle(ExpandExec expand) {
    boolean numbersSets = expand.output().exists(column -> SET_NUMBERS.contains(column.name()));
    return numbersSets && !Trees.anyExpression(expand, part -> !part.deterministic())
        ? Optional.empty()
        : Optional.of("the order of its rows may show");
  }

  @Override
  protected RDD<Operator> open(BellowsExec node, ExpandExec plan, int[] wanted) {
    SparkPlan child = node.children().head();
    List<List<Expression>> projections =
        Scala.list(plan.projections()).stream()
            .map(one -> Trees.<Expression>pick(Scala.list(one), wanted))
            .toList();
    int[] read =
        Inputs.referenced(Trees.output(child), projections.stream().flatMap(List::stream).toList());
    List<Attribute> input = Trees.pick(Trees.output(child), read);
    List<List<Formula>> formulas =
        projections.stream().map(one -> Formulas.of(one, input)).toList();
    return Pipeline.map(
        Inputs.batches(child, read), (rows, scope) -> new ExpandOperator(rows, formulas, scope));
  }
}
