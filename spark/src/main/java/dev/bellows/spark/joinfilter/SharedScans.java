package dev.bellows.spark.joinfilter;

import dev.bellows.spark.interop.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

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
    Map<SparkPlan, List<SparkPlan>> alike = new HashMap<>();
    for (SparkPlan exchange : Trees.collect(root, Exchange.class)) {
      // Partition pruning runs its own copy of a broadcast, and counts on its being reused.
      if (prunesPartitions && exchange instanceof BroadcastExchangeExec) {
        shared.addAll(Plans.scans(exchange));
      }
      if (repeatsTable) {
        alike.computeIfAbsent(exchange.canonicalized(), key -> new ArrayList<>()).add(exchange);
      }
    }
    alike.values().stream()
        .filter(SharedScans::isWorthSharing)
        .flatMap(List::stream)
        .forEach(exchange -> shared.addAll(Plans.scans(exchange)));
    return shared;
  }

  /** Reading a table twice costs less than shuffling the rows that filters would have dropped. */
  private static boolean isWorthSharing(List<SparkPlan> twins) {
    return twins.size() > (shufflesATable(twins.get(0)) ? 2 : 1);
  }

  private static boolean shufflesATable(SparkPlan exchange) {
    return exchange instanceof ShuffleExchangeExec shuffle
        && !shuffle
            .child()
            .exists(
                node ->
                    !(node instanceof ProjectExec
                        || node instanceof FilterExec
                        || node instanceof FileSourceScanExec));
  }
}
