package dev.bellows.bench.result;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** What a finished query ran, in all its adaptive stages and subqueries. */
public record FinalPlan(List<String> operators, long gpuRows) {
  /** The plan of an engine that is not Spark. */
  public static final FinalPlan NONE = new FinalPlan(List.of(), 0);

  /** Spark's nodes that wrap, link or convert, and do no relational work of their own. */
  private static final Pattern PLUMBING =
      Pattern.compile(
          "AdaptiveSparkPlan|\\w+QueryStage|AQEShuffleRead|EmptyRelation|ReusedExchange"
              + "|ReusedSubquery|Subquery|SubqueryBroadcast|WholeStageCodegen.*|InputAdapter"
              + "|ColumnarToRow|RowToColumnar");

  public static FinalPlan of(SparkPlan executedPlan) {
    Set<SparkPlan> nodes = Collections.newSetFromMap(new IdentityHashMap<>());
    collect(executedPlan, nodes);
    return new FinalPlan(
        nodes.stream().map(node -> node.nodeName().strip()).distinct().sorted().toList(),
        nodes.stream()
            .map(node -> asJava(node.metrics()).get("gpuRows"))
            .filter(Objects::nonNull)
            .mapToLong(SQLMetric::value)
            .sum());
  }

  /** The operators that an accelerator, whose nodes' names have this prefix, left to Spark. */
  public List<String> stockOperators(String prefix) {
    return operators.stream()
        .filter(name -> !name.startsWith(prefix) && !PLUMBING.matcher(name).matches())
        .toList();
  }

  private static void collect(SparkPlan node, Set<SparkPlan> nodes) {
    if (nodes.add(node)) {
      inputs(node).forEach(input -> collect(input, nodes));
    }
  }

  private static List<SparkPlan> inputs(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return List.of(adaptive.executedPlan());
    } else if (node instanceof QueryStageExec stage) {
      return List.of(stage.plan());
    } else if (node instanceof ReusedExchangeExec reused) {
      return List.of(reused.child());
    } else if (node instanceof ReusedSubqueryExec reused) {
      return List.of(reused.child());
    }
    List<SparkPlan> inputs = new ArrayList<>(asJava(node.children()));
    inputs.addAll(asJava(node.subqueries()));
    return inputs;
  }
}
