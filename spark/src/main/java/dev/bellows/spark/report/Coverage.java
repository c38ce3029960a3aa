package dev.bellows.spark.report;

import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;

/**
 * How much of a plan is ours.
 *
 * @param reasons one for each operator that is Spark's
 */
public record Coverage(int ours, List<String> reasons) {
  private static final TreeNodeTag<String> REASON = new TreeNodeTag<>("bellows.reason");

  /** Nodes that only wrap, link or convert. */
  private static final Pattern LINKS =
      Pattern.compile(
          "AdaptiveSparkPlan|.*QueryStage|Reused.*|AQEShuffleRead|WholeStageCodegen.*|InputAdapter|ColumnarToRow|RowToColumnar|Subquery.*|BellowsVectors|CommandResult|Execute .*");

  /** Why a node stays Spark's. */
  public static void note(SparkPlan node, String reason) {
    node.setTagValue(REASON, reason);
  }

  /** Whether a node of this name does work of its own. */
  public static boolean isOperator(String name) {
    return !LINKS.matcher(name).matches();
  }

  public static Coverage of(SparkPlan plan) {
    List<SparkPlan> operators =
        nodesOf(plan)
            .filter(node -> isOperator(node.nodeName()) && !(node instanceof BellowsMarkerExec))
            .toList();
    List<String> reasons =
        operators.stream()
            .filter(node -> !node.nodeName().startsWith("Bellows"))
            .map(
                node ->
                    node.nodeName().strip()
                        + ": "
                        + Scala.optional(node.getTagValue(REASON))
                            .orElse("Bellows has no such operator"))
            .toList();
    return new Coverage(operators.size() - reasons.size(), reasons);
  }

  public int operators() {
    return ours + reasons.size();
  }

  public String share() {
    return ours + " of " + operators() + " operators";
  }

  private static Stream<SparkPlan> nodesOf(SparkPlan plan) {
    List<SparkPlan> below =
        plan instanceof AdaptiveSparkPlanExec adaptive
            ? List.of(adaptive.executedPlan())
            : plan instanceof QueryStageExec stage ? List.of(stage.plan()) : Trees.children(plan);
    return Stream.concat(
        Stream.of(plan),
        Stream.concat(below.stream(), Scala.list(plan.subqueries()).stream())
            .flatMap(Coverage::nodesOf));
  }
}
