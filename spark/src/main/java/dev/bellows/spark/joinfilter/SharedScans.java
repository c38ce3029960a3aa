package dev.bellows.spark.joinfilter;

import dev.bellows.spark.interop.Trees;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;

/** Finds the scans that Spark could run once for several uses. A join filter would prevent that. */
final class SharedScans {
  private SharedScans() {}

  static Set<SparkPlan> in(SparkPlan root) {
    List<FileSourceScanExec> scans = Plans.scans(root);
    boolean repeatsTable =
        scans.stream().map(scan -> scan.relation().location()).distinct().count() < scans.size();
    boolean prunesPartitions =
        scans.stream()
            .anyMatch(scan -> Trees.anyExpression(scan, DynamicPruning.class::isInstance));
    Set<SparkPlan> shared = JoinFilterPlanner.identitySet();
    Map<SparkPlan, SparkPlan> firstOfKind = new HashMap<>();
    for (SparkPlan exchange : Trees.collect(root, Exchange.class)) {
      // Partition pruning runs its own copy of a broadcast, and counts on its being reused.
      if (prunesPartitions && exchange instanceof BroadcastExchangeExec) {
        shared.addAll(Plans.scans(exchange));
      }
      SparkPlan twin =
          repeatsTable ? firstOfKind.putIfAbsent(exchange.canonicalized(), exchange) : null;
      if (twin != null) {
        shared.addAll(Plans.scans(twin));
        shared.addAll(Plans.scans(exchange));
      }
    }
    return shared;
  }
}
