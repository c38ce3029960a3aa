package dev.bellows.spark.plan;

import dev.bellows.bridge.BellowsBroadcastExchangeExec;
import dev.bellows.bridge.BellowsExec;
import dev.bellows.bridge.BellowsShuffleExchangeExec;
import dev.bellows.bridge.Release;
import dev.bellows.spark.cache.ColumnarCache;
import dev.bellows.spark.exchange.Exchanges;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.operator.JoinLayout;
import dev.bellows.spark.operator.SortLogic;
import dev.bellows.spark.row.Layout;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.joins.BaseJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;

/** Facts about a plan that is being converted. An obstacle is a reason that the user reads. */
final class Support {
  private Support() {}

  /** The node's children have been converted already. */
  static Optional<String> obstacle(SparkPlan plan) {
    if (Release.isNovel(plan)) {
      return Optional.of("it uses a feature that is new in this Spark");
    }
    return uncarried(plan)
        .or(
            () ->
                OperatorRules.of(plan)
                    .map(rule -> rule.obstacleTo(plan))
                    .orElseGet(() -> Optional.of(whyNoTwin(plan))));
  }

  static Optional<String> obstacleToJoin(BaseJoinExec join) {
    return uncarried((SparkPlan) join).or(() -> JoinLayout.obstacle(join));
  }

  private static String whyNoTwin(SparkPlan plan) {
    return plan instanceof SortMergeJoinExec join
        ? JoinLayout.obstacle(join).orElse("it was planned as a merge")
        : "Bellows has no such operator";
  }

  private static Optional<String> uncarried(SparkPlan plan) {
    return Stream.concat(Stream.of(plan), Trees.children(plan).stream())
        .flatMap(node -> Trees.output(node).stream())
        .filter(column -> !Layout.canCarry(column.dataType()))
        .map(column -> "the column " + column + " has the type " + column.dataType().sql())
        .findFirst();
  }

  static boolean isOurs(SparkPlan plan) {
    SparkPlan source =
        Exchanges.unwrap(plan instanceof AQEShuffleReadExec read ? read.child() : plan);
    return source instanceof BellowsExec
        || source instanceof BellowsShuffleExchangeExec
        || source instanceof BellowsBroadcastExchangeExec;
  }

  /** Also true of our cache, and of a source that gives Spark's vectors. */
  static boolean givesColumns(SparkPlan plan) {
    return isOurs(plan) || ColumnarCache.scanOf(plan).isPresent() || Inputs.isVectorScan(plan);
  }

  static boolean isOurSort(SparkPlan plan) {
    return plan instanceof BellowsExec ours && ours.logic() instanceof SortLogic;
  }

  static SparkPlan withoutSort(SparkPlan plan) {
    return isOurSort(plan) ? plan.children().head() : plan;
  }
}
