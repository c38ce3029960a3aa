package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@UsesSharedSpark
class ShuffleSizesTest {
  private static final String QUERY =
      """
      SELECT /*+ MERGE(b) */ a.v, count(*), max(b.amount), min(a.name) FROM large a
      JOIN large b ON a.k = b.id GROUP BY a.v""";

  /** Spark would merge each of these shuffles into one task. 200 partitions are its default. */
  @ParameterizedTest
  @ValueSource(strings = {"16", "200", "201"})
  void aLargeJoinKeepsSeveralTasksAndTheResultOne(String partitions) {
    Tables.writeThoseIn(QUERY);
    FinalPlan plan =
        SharedSpark.with(
            Map.of(
                "spark.sql.shuffle.partitions",
                partitions,
                "spark.sql.adaptive.coalescePartitions.parallelismFirst",
                "false"),
            () -> Outcome.compare(() -> SharedSpark.get().sql(QUERY)));
    plan.assertHas("BellowsShuffledHashJoin", "BellowsHashAggregate");
    List<Integer> tasks = plan.mergedReads();
    assertThat(tasks).hasSize(3).startsWith(1);
    assertThat(tasks.get(1)).isGreaterThan(1).isEqualTo(tasks.get(2));
  }
}
