package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.Map;
import org.junit.jupiter.api.Test;

@UsesSharedSpark
class SharedScansTest {
  private static final String TOTALS =
      """
      WITH totals AS (
        SELECT a.v, sum(a.id) AS total FROM facts a JOIN items b ON a.k = b.k WHERE b.v < 9 GROUP BY a.v)
      """;

  @Test
  void aScanThatAllUsesFilterAlikeIsFilteredAndRunsOnce() {
    long once = rowsDropped(TOTALS + "SELECT v, total FROM totals");
    long twice =
        rowsDropped(TOTALS + "SELECT v, total FROM totals UNION ALL SELECT v, -total FROM totals");

    assertThat(twice).isPositive().isEqualTo(once);
  }

  private static long rowsDropped(String query) {
    Tables.writeThoseIn(query);
    FinalPlan plan =
        SharedSpark.with(
            Map.of(
                "spark.sql.autoBroadcastJoinThreshold", "-1", Settings.JOIN_FILTER_MIN_SCAN, "0"),
            () -> Outcome.compare(() -> SharedSpark.get().sql(query)));
    return plan.metric("joinFilteredRows");
  }
}
