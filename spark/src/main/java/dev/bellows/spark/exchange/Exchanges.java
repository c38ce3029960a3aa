package dev.bellows.spark.exchange;

import dev.bellows.bridge.BellowsBroadcastExchangeExec;
import dev.bellows.bridge.BellowsShuffleExchangeExec;
import java.util.Optional;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/** Finds our exchanges under the wrappers that Spark puts around them. */
public final class Exchanges {
  private Exchanges() {}

  public static SparkPlan unwrap(SparkPlan plan) {
    if (plan instanceof QueryStageExec stage) {
      return unwrap(stage.plan());
    }
    return plan instanceof ReusedExchangeExec reused ? reused.child() : plan;
  }

  /** Starts the exchange, if it is ours and has not started. */
  public static Optional<ExchangeRun> runOf(SparkPlan plan) {
    SparkPlan exchange = unwrap(plan);
    if (exchange instanceof BellowsShuffleExchangeExec shuffle) {
      return Optional.of((ExchangeRun) shuffle.run());
    }
    return exchange instanceof BellowsBroadcastExchangeExec broadcast
        ? Optional.of((ExchangeRun) broadcast.run())
        : Optional.empty();
  }
}
