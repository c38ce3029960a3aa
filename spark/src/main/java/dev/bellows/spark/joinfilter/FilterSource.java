package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.BellowsMarkerExec;
import dev.bellows.bridge.Marker;
import dev.bellows.spark.exchange.ExchangeRun;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.interop.Scala;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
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

  private final transient CompletableFuture<SparkPlan> running = new CompletableFuture<>();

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
    running.complete(child);
    return child;
  }

  /** The query stage or, without adaptive execution, our exchange. */
  CompletableFuture<SparkPlan> running() {
    return running;
  }

  /** Empty if the exchange turned out not to be ours. */
  Optional<ExchangeRun> run() {
    SparkPlan plan = running.getNow(null);
    boolean runnable = plan instanceof QueryStageExec || (plan != null && isWhollyOurs(plan));
    return runnable ? Exchanges.runOf(plan) : Optional.empty();
  }

  /** Spark has yet to finish its own nodes' plans, so only ours can run as they are. */
  private static boolean isWhollyOurs(SparkPlan plan) {
    return !plan.exists(node -> !node.nodeName().startsWith("Bellows") || node.subqueries().nonEmpty());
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
