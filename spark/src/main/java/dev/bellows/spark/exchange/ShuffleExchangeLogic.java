package dev.bellows.spark.exchange;

import dev.bellows.bridge.BellowsShuffleExchangeExec;
import dev.bellows.bridge.ShuffleLogic;
import dev.bellows.bridge.ShuffleRun;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Keys;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.expressions.PlanExpression;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.plans.physical.RoundRobinPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.SinglePartition$;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Stands in for Spark's shuffle exchange. */
public record ShuffleExchangeLogic(@Override ShuffleExchangeExec stock) implements ShuffleLogic {

  /** Why this shuffle cannot be ours, if it cannot. */
  public static Optional<String> obstacle(ShuffleExchangeExec exchange) {
    Partitioning partitioning = exchange.outputPartitioning();
    if (Trees.anyExpression(exchange, part -> part instanceof PlanExpression)) {
      return Optional.of("its keys have a subquery");
    }
    if (partitioning instanceof RangePartitioning range) {
      return Keys.orderObstacle(range.ordering());
    }
    return partitioning instanceof HashPartitioning
            || partitioning instanceof RoundRobinPartitioning
            || partitioning.equals(SinglePartition$.MODULE$)
        ? Optional.empty()
        : Optional.of("the partitioning " + partitioning + " is not ours");
  }

  public SparkPlan toNode() {
    return new BellowsShuffleExchangeExec(this, stock.child());
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    Map<String, SQLMetric> metrics = BlockShuffle.createMetrics(context);
    metrics.putAll(Placement.createMetrics(context));
    return metrics;
  }

  @Override
  public ShuffleRun start(BellowsShuffleExchangeExec node) {
    return new ShuffleExchangeRun(node);
  }
}
