package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@UsesSharedSpark
@Timeout(120)
class CancellationTest {
  /** Tries over 20 billion pairs and keeps none, so no batch leaves the join. */
  private static final String ENDLESS =
      """
      SELECT /*+ MERGE(a) */ count(*) FROM large a JOIN large b
      ON a.hot = b.hot AND a.id + b.sparse < 0""";

  private static final Map<String, String> SPILLING = Map.of(Settings.MAX_OPERATOR_MEMORY, "2m");

  @Test
  void killedJoinStopsAndFreesItsMemoryAndFiles() throws Exception {
    Tables.writeThoseIn(ENDLESS);
    var query = CompletableFuture.supplyAsync(() -> Outcome.of(ENDLESS, SPILLING));
    await(() -> query.isDone() || (hasSpillFiles() && holdsMemory()));
    SharedSpark.get().sparkContext().cancelAllJobs();
    assertThat(query.get().condition()).isEqualTo("SPARK_JOB_CANCELLED");
    assertThat(query.get().plan().names()).contains("BellowsShuffledHashJoin");
    await(() -> !hasSpillFiles() && !holdsMemory());
  }

  @Test
  void limitThatAbandonsSpilledJoinLeavesNothing() throws InterruptedException {
    String query = "SELECT /*+ MERGE(a) */ * FROM large a JOIN large b ON a.k = b.id LIMIT 1";
    Outcome ours = Outcome.of(query, SPILLING);
    assertThat(ours.rows()).hasSize(1);
    assertThat(ours.plan().metric("spillSize")).isPositive();
    await(() -> !hasSpillFiles() && !holdsMemory());
  }

  private static boolean hasSpillFiles() {
    var files = SparkEnv.get().blockManager().diskBlockManager().getAllFiles();
    return files.exists(file -> file.getName().startsWith("temp_local"));
  }

  private static boolean holdsMemory() {
    return SparkEnv.get().memoryManager().executionMemoryUsed() > 0;
  }

  private static void await(BooleanSupplier condition) throws InterruptedException {
    while (!condition.getAsBoolean()) {
      Thread.sleep(20);
    }
  }
}
