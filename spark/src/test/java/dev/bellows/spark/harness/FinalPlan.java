package dev.bellows.spark.harness;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.interop.Scala;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.exchange.ValidateRequirements;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;

/** A plan that has run, seen through its stages and subqueries. */
public record FinalPlan(SparkPlan root) {
  /** Spark's operators that we have a twin of. */
  private static final Set<String> TWINS =
      Set.of(
          "FileSourceScan",
          "Filter",
          "Project",
          "HashAggregate",
          "SortAggregate",
          "ObjectHashAggregate",
          "Window",
          "WindowGroupLimit",
          "Expand",
          "Coalesce",
          "Generate",
          "Sample",
          "CartesianProduct",
          "WriteFiles",
          "BroadcastNestedLoopJoin",
          "BroadcastHashJoin",
          "ShuffledHashJoin",
          "SortMergeJoin",
          "Sort",
          "TakeOrderedAndProject",
          "LocalLimit",
          "GlobalLimit",
          "Union",
          "ShuffleExchange",
          "BroadcastExchange");

  /** Of the last execution that the action starts. */
  public static FinalPlan ofAction(Runnable action) {
    List<SparkPlan> plans = new CopyOnWriteArrayList<>();
    SparkListener listener =
        new SparkListener() {
          @Override
          public void onOtherEvent(SparkListenerEvent event) {
            if (event instanceof SparkListenerSQLExecutionEnd end && end.qe() != null) {
              plans.add(end.qe().executedPlan());
            }
          }
        };
    SparkContext context = SharedSpark.get().sparkContext();
    context.addSparkListener(listener);
    try {
      action.run();
      context.listenerBus().waitUntilEmpty();
    } catch (TimeoutException e) {
      throw new AssertionError(e);
    } finally {
      context.removeSparkListener(listener);
    }
    return new FinalPlan(plans.get(plans.size() - 1));
  }

  public List<String> names() {
    return nodes(root).map(FinalPlan::nameOf).toList();
  }

  public long metric(String name) {
    return metric("Bellows", name);
  }

  /** Of the nodes whose names start so. One that is reused counts once. */
  public long metric(String prefix, String name) {
    return nodes(root)
        .filter(node -> node.nodeName().startsWith(prefix) && node.metrics().contains(name))
        .map(node -> node.longMetric(name))
        .distinct()
        .mapToLong(SQLMetric::value)
        .sum();
  }

  /** How many tasks each merged read of a shuffle has. */
  public List<Integer> mergedReads() {
    return nodes(root)
        .filter(AQEShuffleReadExec.class::isInstance)
        .map(read -> ((AQEShuffleReadExec) read).partitionSpecs().size())
        .toList();
  }

  /** The plan has these nodes, and no twin of ours is Spark's unless it is among them. */
  public void assertHas(List<String> expected) {
    assertThat(names()).as("%s", root).containsAll(expected);
    assertThat(names().stream().filter(TWINS::contains)).as("%s", root).isSubsetOf(expected);
    Stream.concat(Stream.of(root), nodes(root).flatMap(FinalPlan::inner))
        .forEach(part -> assertThat(ValidateRequirements.validate(part)).as("%s", part).isTrue());
  }

  public void assertHas(String... expected) {
    assertHas(List.of(expected));
  }

  private static String nameOf(SparkPlan node) {
    return node.nodeName().startsWith("Bellows")
        ? node.nodeName()
        : node.getClass().getSimpleName().replaceFirst("Exec$", "");
  }

  private static Stream<SparkPlan> nodes(SparkPlan node) {
    Stream<SparkPlan> below =
        Stream.concat(Scala.list(node.children()).stream(), Scala.list(node.subqueries()).stream());
    return Stream.concat(
        Stream.of(node), Stream.concat(below, inner(node)).flatMap(FinalPlan::nodes));
  }

  private static Stream<SparkPlan> inner(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return Stream.of(adaptive.executedPlan());
    }
    if (node instanceof ReusedExchangeExec reused) {
      return Stream.of(reused.child());
    }
    return node instanceof QueryStageExec stage ? Stream.of(stage.plan()) : Stream.empty();
  }
}
