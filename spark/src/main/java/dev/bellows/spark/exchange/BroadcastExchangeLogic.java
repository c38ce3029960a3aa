package dev.bellows.spark.exchange;

import dev.bellows.bridge.BellowsBroadcastExchangeExec;
import dev.bellows.bridge.BroadcastLogic;
import dev.bellows.bridge.BroadcastRun;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;

/** Stands in for Spark's broadcast exchange. */
public record BroadcastExchangeLogic(@Override BroadcastExchangeExec stock)
    implements BroadcastLogic {

  public SparkPlan toNode() {
    return new BellowsBroadcastExchangeExec(this, stock.child());
  }

  @Override
  public String name() {
    return "BellowsBroadcastExchange";
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return Map.of(
        BlockShuffle.ROWS, SQLMetrics.createMetric(context, "number of output rows"),
        BlockShuffle.DATA_SIZE, SQLMetrics.createSizeMetric(context, "data size", -1));
  }

  /** Never equal to Spark's, or Spark might reuse its own where our join needs this. */
  @Override
  public SparkPlan canonicalize(BellowsBroadcastExchangeExec node) {
    SparkPlan canonical = stock.withNewChildren(node.children()).canonicalized();
    return new BroadcastExchangeLogic((BroadcastExchangeExec) canonical).toNode();
  }

  @Override
  public BroadcastRun start(BellowsBroadcastExchangeExec node) {
    return new BlockBroadcast(node);
  }
}
