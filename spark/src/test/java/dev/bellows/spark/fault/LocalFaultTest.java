package dev.bellows.spark.fault;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.spark.Settings;
import dev.bellows.spark.gpu.ExecutorGpu;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesGpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Local mode never exits, whatever the policy. Each test starts a Spark of its own. */
@Tag("gpu")
@Order(Order.DEFAULT + 3)
class LocalFaultTest {
  private static final String QUERY = "SELECT part, sum(id) FROM numbers GROUP BY 1";

  @TempDir Path folder;

  @Test
  void aStickyErrorOnlyCostsTheCard() throws IOException {
    Path faults =
        Files.writeString(
            folder.resolve("faults.json"),
            "{\"cudaDriverFaults\": {\"cuLaunchKernel\": {\"kernel\": \"insert_keys\", \"substituteReturnCode\": 715}}}");
    SharedSpark.restart(
        settings(Map.of(Settings.FAULTS, faults.toString(), Settings.ON_FATAL_ERROR, "exit")));
    Tables.writeThoseIn(QUERY);
    FinalPlan plan = Outcome.compare(() -> SharedSpark.get().sql(QUERY));
    assertThat(plan.metric("BellowsScan", "cpuRowsNoGpu")).isEqualTo(9000);
    assertThat(ExecutorGpu.get().device()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        Settings.ON_FATAL_ERROR,
        Settings.FATAL_ERROR_DEPTH,
        Settings.KERNEL_TIMEOUT,
        Settings.FAULTS,
        Settings.THRESHOLDS,
        Settings.MIN_OFFLOAD,
        Settings.MAX_GPU_MEMORY
      })
  void aBadSettingIsRefusedAtStartUp(String key) {
    assertThatThrownBy(() -> SharedSpark.restart(settings(Map.of(key, "plenty"))))
        .hasMessageContainingAll(key, "plenty");
  }

  private static Map<String, String> settings(Map<String, String> own) {
    Map<String, String> all = new HashMap<>(UsesGpu.Card.settings());
    all.putAll(own);
    return all;
  }
}
