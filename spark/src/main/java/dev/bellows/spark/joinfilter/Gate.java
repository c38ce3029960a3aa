package dev.bellows.spark.joinfilter;

import dev.bellows.bridge.BellowsBroadcastExchangeExec;
import dev.bellows.bridge.BroadcastLogic;
import dev.bellows.bridge.BroadcastRun;
import dev.bellows.bridge.Makers;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.catalyst.plans.logical.OneRowRelation;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.IdentityBroadcastMode$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.jdk.javaapi.FutureConverters;

/**
 * Holds a scan's stage back until its filter's source has run. Adaptive execution starts a stage
 * once all exchanges beneath it are done, so this poses as one, and is done when the source is. It
 * runs no job and blocks no thread. Meanwhile Spark plans again with the source's true size, and
 * often broadcasts it, so that the scan's rows are never shuffled at all.
 */
final class Gate implements BroadcastLogic {
  private static final long serialVersionUID = 1;

  private final FilterSource source;
  private final BroadcastExchangeExec stock;

  private Gate(FilterSource source) {
    this.source = source;

    stock = new BroadcastExchangeExec(IdentityBroadcastMode$.MODULE$, Makers.emptyTable());
  }

  static SparkPlan waitingFor(FilterSource source) {
    Gate gate = new Gate(source);
    SparkPlan node = new BellowsBroadcastExchangeExec(gate, gate.stock.child());
    // A stage needs a logical node. This one is in no plan, so the stage replaces nothing.
    node.setLogicalLink(new OneRowRelation());
    return node;
  }

  @Override
  public String name() {
    return "BellowsJoinFilterGate";
  }

  @Override
  public BroadcastExchangeExec stock() {
    return stock;
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return Map.of();
  }

  @Override
  public SparkPlan canonicalize(BellowsBroadcastExchangeExec node) {
    return node;
  }

  @Override
  public BroadcastRun start(BellowsBroadcastExchangeExec node) {
    // A source that fails never opens the gate: its own stage reports that, and ends the query.
    CompletableFuture<Broadcast<Object>> opened = new CompletableFuture<>();
    var unused =
        source
            .running()
            .thenCompose(stage -> FutureConverters.asJava(((QueryStageExec) stage).materialize()))
            .thenRun(() -> opened.complete(null));
    return new Waiting(opened);
  }

  private record Waiting(@Override CompletableFuture<Broadcast<Object>> result)
      implements BroadcastRun {
    @Override
    public Statistics statistics() {
      return Statistics.DUMMY();
    }

    @Override
    public Broadcast<Object> forSpark() {
      throw new UnsupportedOperationException("A gate has no rows");
    }
  }
}
