package dev.bellows.bench.result;

import static scala.jdk.javaapi.CollectionConverters.asJava;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/**
 * What a finished query ran, in all its adaptive stages and subqueries. The maps hold no zeros.
 *
 * @param gpuRowsByOperator the metric {@code gpuRows}, summed over the nodes of each name
 * @param cpuRowsByReason each metric whose name starts with {@code cpuRows}, summed over all nodes
 */
public record FinalPlan(
    List<String> operators,
    Map<String, Long> gpuRowsByOperator,
    Map<String, Long> cpuRowsByReason) {
  /** The plan of an engine that is not Spark. */
  public static final FinalPlan NONE = new FinalPlan(List.of(), Map.of(), Map.of());

  /** Spark's nodes that wrap, link or convert, and do no relational work of their own. */
  private static final Pattern PLUMBING =
      Pattern.compile(
          "AdaptiveSparkPlan|\\w+QueryStage|AQEShuffleRead|EmptyRelation|ReusedExchange"
              + "|ReusedSubquery|Subquery|SubqueryBroadcast|WholeStageCodegen.*|InputAdapter"
              + "|ColumnarToRow|RowToColumnar");

  public static FinalPlan of(SparkPlan executedPlan) {
    Set<SparkPlan> nodes = Collections.newSetFromMap(new IdentityHashMap<>());
    collect(executedPlan, nodes);
    Map<String, Long> onGpu = new TreeMap<>();
    Map<String, Long> onCpu = new TreeMap<>();
    for (SparkPlan node : nodes) {
      for (var metric : asJava(node.metrics()).entrySet()) {
        long rows = metric.getValue().value();
        if (rows > 0 && metric.getKey().equals("gpuRows")) {
          onGpu.merge(name(node), rows, Long::sum);
        } else if (rows > 0 && metric.getKey().startsWith("cpuRows")) {
          onCpu.merge(metric.getKey(), rows, Long::sum);
        }
      }
    }
    return new FinalPlan(
        nodes.stream().map(FinalPlan::name).distinct().sorted().toList(), onGpu, onCpu);
  }

  /** A row counts once for each operator that handled it on the GPU. */
  public long gpuRows() {
    return gpuRowsByOperator.values().stream().mapToLong(Long::longValue).sum();
  }

  /** The operators that an accelerator, whose nodes' names have this prefix, left to Spark. */
  public List<String> stockOperators(String prefix) {
    return operators.stream()
        .filter(name -> !name.startsWith(prefix) && !PLUMBING.matcher(name).matches())
        .toList();
  }

  private static String name(SparkPlan node) {
    return node.nodeName().strip();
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
