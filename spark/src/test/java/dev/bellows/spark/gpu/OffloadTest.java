package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesGpu;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which device does the work, and what the metrics say about it. */
@UsesGpu
class OffloadTest {
  private static final String QUERY =
      "SELECT name, count(*), sum(facts.v), max(items.id) FROM facts JOIN items USING (name) WHERE facts.v < 40 GROUP BY name ORDER BY name";
  private static final int SCANNED = 14_500;

  @ParameterizedTest
  @ValueSource(strings = {"-1", "10m"})
  void everyOperatorRunsOnTheCard(String broadcastThreshold) {
    FinalPlan plan = run(QUERY, Map.of("spark.sql.autoBroadcastJoinThreshold", broadcastThreshold));
    String join = broadcastThreshold.equals("-1") ? "ShuffledHashJoin" : "BroadcastHashJoin";
    for (String node :
        List.of("Scan", "Filter", join, "HashAggregate", "ShuffleExchange", "Sort")) {
      assertThat(plan.metric("Bellows" + node, "gpuRows")).as("%s in %s", node, plan).isPositive();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"100000", "64m"})
  void workBelowTheMinimumStaysOnTheCpu(String minimum) {
    FinalPlan plan = run(QUERY, Map.of(Settings.DEVICE, "auto", Settings.MIN_OFFLOAD, minimum));
    assertThat(plan.metric("gpuRows")).isZero();
    assertThat(plan.metric("BellowsScan", "cpuRowsSmall")).isGreaterThanOrEqualTo(SCANNED);
  }

  @Test
  void eachPartitionIsJudgedByItself() {
    String query = "SELECT k FROM facts UNION ALL SELECT k FROM items";
    FinalPlan plan = run(query, Map.of(Settings.DEVICE, "auto", Settings.MIN_OFFLOAD, "5000"));
    assertThat(plan.metric("BellowsScan", "gpuRows")).isEqualTo(12_000);
    assertThat(plan.metric("BellowsScan", "cpuRowsSmall")).isEqualTo(2500);
  }

  @Test
  void theCpuWorksWhileAKernelCompiles() {
    String query = "SELECT sum((id * 3 - k) * (v + id) - k * k) FROM facts";
    Map<String, String> settings = Map.of(Settings.DEVICE, "auto", Settings.MIN_OFFLOAD, "100");
    assertThat(run(query, settings).metric("cpuRowsWaiting")).isPositive();
    run(query, Map.of());
    assertThat(run(query, settings).metric("BellowsHashAggregate", "gpuRows")).isEqualTo(12_000);
  }

  @Test
  void workAboveTheMaximumIsSplitOrLeftToTheCpu() {
    FinalPlan plan =
        run("SELECT id + v FROM facts SORT BY 1", Map.of(Settings.MAX_OFFLOAD, "1000"));
    assertThat(plan.metric("BellowsScan", "cpuRowsMemory")).as("a row group").isEqualTo(12_000);
    assertThat(plan.metric("BellowsProject", "gpuRows")).isEqualTo(12_000);
    assertThat(plan.metric("BellowsSort", "cpuRowsMemory")).isEqualTo(12_000);
  }

  @Test
  void anExpressionWithNoKernelLeavesTheRestOnTheCard() {
    FinalPlan plan = run("SELECT reverse(name), count(*) FROM facts GROUP BY 1", Map.of());
    assertThat(plan.metric("cpuRowsUnsupported")).isEqualTo(12_000);
    assertThat(plan.metric("BellowsHashAggregate", "gpuRows")).isGreaterThan(12_000);
  }

  @Test
  void sparksRowsBecomeColumnsOnTheCard() {
    FinalPlan plan =
        run(
            "SELECT string1, wide1, double1, rank() OVER (PARTITION BY byte1 ORDER BY id) r FROM edges SORT BY r",
            Map.of());
    assertThat(plan.metric("BellowsSort", "gpuRows")).as("%s", plan).isEqualTo(2 * 9000);
  }

  private static FinalPlan run(String query, Map<String, String> settings) {
    Outcome ours = Outcome.of(query, settings);
    ours.assertSameRows(Outcome.of(query, SharedSpark.STOCK), query.contains("ORDER BY name"));
    return ours.plan();
  }
}
