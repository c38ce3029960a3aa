package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.bridge.Marker;
import dev.bellows.spark.exchange.ExchangeRun;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import scala.collection.immutable.Seq;

/**
 * An exchange that a join filter takes its keys from. Planning knows only Spark's exchange, so this
 * sits above it as a marker until it sees what runs in its place, and then leaves the plan.
 */
public final class FilterSource implements Marker {
  private static final long serialVersionUID = 1;

  /**
   * Marks the logical node of an exchange that reused a finished stage. Spark plans such a node
   * afresh each time, and a new gate for it each time would keep Spark planning for ever.
   */
  private static final TreeNodeTag<Boolean> DONE = new TreeNodeTag<>("bellows.sourceDone");

  private final transient CompletableFuture<SparkPlan> running = new CompletableFuture<>();

  static boolean isDone(SparkPlan exchange) {
    return exchange instanceof QueryStageExec stage
        ? stage.isMaterialized()
        : exchange
            .find(node -> node.logicalLink().isDefined())
            .exists(node -> node.logicalLink().get().getTagValue(DONE).isDefined());
  }

  /** Gives the plan to use in place of this one. */
  SparkPlan watch(SparkPlan exchange) {
    return rebuild(Scala.seq(List.of(exchange)));
  }

  @Override
  public SparkPlan rebuild(Seq<SparkPlan> children) {
    SparkPlan child = children.head();
    if (child instanceof ShuffleExchangeExec || child instanceof BroadcastExchangeExec) {
      return new BellowsMarkerExec(this, children);
    }
    if (child instanceof QueryStageExec stage && stage.isMaterialized()) {
      Scala.optional(stage.logicalLink()).ifPresent(link -> link.setTagValue(DONE, true));
    }
    running.complete(child);
    return child;
  }

  /** The query stage or, without adaptive execution, our exchange. */
  CompletableFuture<SparkPlan> running() {
    return running;
  }

  /** Equal for sources that Spark runs as one exchange. */
  Object identity() {
    // On an executor, it has not travelled with the plan.
    SparkPlan plan = running == null ? null : running.getNow(null);
    return plan instanceof QueryStageExec ? Exchanges.unwrap(plan).id() : this;
  }

  /** Empty if the exchange turned out not to be ours. */
  Optional<ExchangeRun> run() {
    SparkPlan plan = running.getNow(null);
    boolean runnable = plan instanceof QueryStageExec || (plan != null && isWhollyOurs(plan));
    return runnable ? Exchanges.runOf(plan) : Optional.empty();
  }

  /** Spark has yet to finish its own nodes' plans, so only ours can run as they are. */
  private static boolean isWhollyOurs(SparkPlan plan) {
    return !plan.exists(
        node -> !node.nodeName().startsWith("Bellows") || node.subqueries().nonEmpty());
  }

  @Override
  public String name() {
    return "BellowsJoinFilterSource";
  }

  @Override
  public String toString() {
    return "";
  }
}
