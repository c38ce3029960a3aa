package dev.bellows.spark.joinfilter;

import dev.bellows.spark.interop.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.expressions.DynamicPruning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/**
 * Finds the scans that Spark could run once for several uses. A join filter would prevent that,
 * unless every use has it.
 *
 * @param pinned the scans that may have no filter
 * @param twins each list has the scans at one place in exchanges that are alike
 */
record SharedScans(Set<SparkPlan> pinned, List<List<FileSourceScanExec>> twins) {

  static SharedScans in(SparkPlan root, boolean adaptive) {
    List<FileSourceScanExec> scans = Plans.scans(root);
    boolean repeatsTable =
        scans.stream().map(scan -> scan.relation().location()).distinct().count() < scans.size();
    boolean prunesPartitions =
        scans.stream()
            .anyMatch(scan -> Trees.anyExpression(scan, DynamicPruning.class::isInstance));
    SharedScans shared = new SharedScans(JoinFilterPlanner.identitySet(), new ArrayList<>());
    Map<SparkPlan, List<SparkPlan>> alike = new HashMap<>();
    for (SparkPlan exchange : Trees.collect(root, Exchange.class)) {
      // Partition pruning runs its own copy of a broadcast, and counts on its being reused.
      if (prunesPartitions && exchange instanceof BroadcastExchangeExec) {
        shared.pinned.addAll(Plans.scans(exchange));
      }
      if (repeatsTable) {
        alike.computeIfAbsent(exchange.canonicalized(), key -> new ArrayList<>()).add(exchange);
      }
    }
    alike.values().stream().filter(SharedScans::isWorthSharing).forEach(shared::addTwins);
    if (!adaptive) {
      // Spark shares exchanges only after ours have taken their filters' sources.
      shared.twins.forEach(shared.pinned::addAll);
    }
    return shared;
  }

  /** The scans that Spark could run as one with this, itself among them if there are any. */
  @SuppressWarnings("ReferenceEquality")
  Stream<FileSourceScanExec> twinsOf(FileSourceScanExec scan) {
    return twins.stream()
        .filter(list -> list.stream().anyMatch(one -> one == scan))
        .flatMap(List::stream);
  }

  private void addTwins(List<SparkPlan> exchanges) {
    Map<Integer, List<FileSourceScanExec>> byPlace = new HashMap<>();
    for (SparkPlan exchange : exchanges) {
      List<FileSourceScanExec> scans = Plans.scans(exchange);
      for (int place = 0; place < scans.size(); place++) {
        byPlace.computeIfAbsent(place, key -> new ArrayList<>()).add(scans.get(place));
      }
    }
    twins.addAll(byPlace.values());
  }

  /** Reading a table twice costs less than shuffling the rows that filters would have dropped. */
  private static boolean isWorthSharing(List<SparkPlan> exchanges) {
    return exchanges.size() > (shufflesATable(exchanges.get(0)) ? 2 : 1);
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
