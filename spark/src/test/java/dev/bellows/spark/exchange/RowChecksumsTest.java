package dev.bellows.spark.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bridge.BellowsShuffleExchangeExec;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import dev.bellows.spark.interop.Trees;
import java.util.Map;
import org.apache.spark.MapOutputTrackerMaster;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.Test;

@UsesSharedSpark
class RowChecksumsTest {
  @Test
  void tellRowsApartInAnyOrder() {
    long plain = checksumOf("id", "");
    assertThat(plain).isNotZero().isEqualTo(checksumOf("19999 - id", ""));
    assertThat(checksumOf("if(id = 7, 8, id)", "")).isNotEqualTo(plain);
    assertThat(checksumOf("id", " WHERE id <> 7")).isNotEqualTo(plain);
  }

  @Test
  void aStageThatRepeatsHasNone() {
    assertThat(checksumOf("SELECT /*+ REPARTITION(3, id) */ id FROM range(0, 99, 1, 1)")).isZero();
  }

  /** The partition's number stands for a value that a retry might not give again. */
  private static long checksumOf(String value, String filter) {
    return checksumOf(
        "SELECT /*+ REPARTITION(3, k) */ k, string(k % 9) FROM (SELECT "
            + value
            + " + spark_partition_id() k FROM range(0, 20000, 1, 1)"
            + filter
            + ")");
  }

  private static long checksumOf(String query) {
    Map<String, String> settings =
        Map.of(
            "spark.sql.shuffle.orderIndependentChecksum.enabled",
            "true",
            "spark.sql.adaptive.enabled",
            "false");
    return SharedSpark.with(
        settings,
        () -> {
          SparkPlan plan = SharedSpark.get().sql(query).queryExecution().executedPlan();
          plan.execute().count();
          int shuffle = Trees.collect(plan, BellowsShuffleExchangeExec.class).get(0).shuffleId();
          MapStatus[] statuses =
              ((MapOutputTrackerMaster) SparkEnv.get().mapOutputTracker())
                  .shuffleStatuses()
                  .apply(shuffle)
                  .mapStatuses();
          return statuses[0].checksumValue();
        });
  }
}
