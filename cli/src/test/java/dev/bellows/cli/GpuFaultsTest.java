package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ai.rapids.cudf.CudfException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults in real executor processes. Every query's answer is checked against stock Spark's. */
class GpuFaultsTest {
  private static final String FAULT = "GPU fault on executor";
  private static final int JOINS = 3;
  private static final long MILLIS_TO_EXIT = 5000;

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"exit", "cpu"})
  void aLaunchFailsInMidQuery(String policy) throws Exception {
    aCallFailsInMidQuery("cuLaunchKernel", policy);
  }

  @Tag("long")
  @ParameterizedTest
  @CsvSource({
    "cuMemcpyHtoDAsync_v2, exit",
    "cuMemcpyHtoDAsync_v2, cpu",
    "cuMemAlloc_v2, exit",
    "cuMemAlloc_v2, cpu",
    "cuStreamSynchronize, exit",
    "cuStreamSynchronize, cpu"
  })
  void aCallFailsInMidQuery(String function, String policy) throws Exception {
    String rule =
        "'%s': {'executor': 0, 'nthCall': 12, 'injectionType': 2, 'substituteReturnCode': 700}"
            .formatted(function);
    assertSurvives(rule, policy, "700, CUDA_ERROR_ILLEGAL_ADDRESS");
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(strings = {"exit", "cpu"})
  void aKernelNeverReturns(String policy) throws Exception {
    assertSurvives(
        "'cuStreamSynchronize': {'executor': 0, 'nthCall': 12, 'delayMillis': 3600000}",
        policy,
        "has not returned");
  }

  @Test
  void aCardThatAlwaysFailsIsRetired() throws Exception {
    try (Cluster cluster =
        start("'*': {'injectionType': 2, 'substituteReturnCode': 214}", Map.of())) {
      assertThat(cluster.run(JOINS).gpuRows()).isZero();
      cluster.log.first("new executors will not use this card");
      assertThat(cluster.run(JOINS).cpuRowsByReason()).containsOnlyKeys("cpuRowsNoGpu");
      assertThat(cluster.executorsRemoved).containsExactlyInAnyOrder("0", "1");
      assertThat(Cluster.gauge("gpuCardsRetired")).isEqualTo(1);
    }
  }

  @Tag("long")
  @ParameterizedTest
  @ValueSource(ints = {999, 1})
  void aCardThatFailsAsItStartsCostsNoExecutor(int code) throws Exception {
    try (Cluster cluster =
        start("'*': {'duringStartUp': true, 'substituteReturnCode': " + code + "}", Map.of())) {
      assertThat(cluster.run(JOINS).cpuRowsByReason()).containsOnlyKeys("cpuRowsNoGpu");
      assertThat(cluster.log.first(FAULT).text()).contains("cuInit failed with " + code, "goes on");
      assertThat(cluster.executorsRemoved).isEmpty();
    }
  }

  @Test
  void aKernelThatFailsOnEveryCardStaysOnTheCpu() throws Exception {
    Map<String, String> twoCards = Map.of("spark.executorEnv.BELLOWS_STAND_IN_CARDS", "2");
    try (Cluster cluster =
        start("'cuLaunchKernel': {'kernel': 'probe_keys', 'injectionType': 0}", twoCards)) {
      cluster.run(JOINS);
      assertThat(cluster.log.first("the CPU will do the work of").text())
          .contains("hash/probe_keys");
      Map<String, Long> onGpu = cluster.run(JOINS).gpuRowsByOperator();
      assertThat(onGpu)
          .containsKeys("BellowsScan", "BellowsShuffleExchange")
          .doesNotContainKeys("BellowsBroadcastHashJoin", "BellowsShuffledHashJoin");
      assertThat(cluster.executorsRemoved).hasSize(2);
      assertThat(Cluster.gauge("gpuCardsRetired")).isZero();
    }
  }

  @Test
  void onlyAStickyErrorEndsAnExecutor() throws Exception {
    String mild =
        "'*': [{'percent': 0.2, 'substituteReturnCode': 1}, {'percent': 0.2, 'substituteReturnCode': 2}]";
    try (Cluster cluster = start(mild, Map.of())) {
      assertThat(cluster.run(JOINS).gpuRows()).isPositive();
      assertThat(cluster.everywhere(task -> Cluster.gauge("gpuInjectedFaults")))
          .anyMatch(count -> count > 0);
      assertThatThrownBy(
              () ->
                  cluster
                      .spark()
                      .sql("SELECT int(id + 700 || ' cudaErrorIllegalAddress') FROM range(1)")
                      .collect())
          .hasMessageContaining("'700 cudaErrorIllegalAddress'");
      cluster.run(JOINS);
      assertThat(cluster.everywhere(task -> Cluster.gauge("gpuBytesInUse"))).containsOnly(0L);
      assertThat(cluster.log.containing(FAULT)).isEmpty();
      assertThat(cluster.executorsRemoved).isEmpty();

      assertThat(cluster.everywhere(GpuFaultsTest::failInAnotherLibrary)).doesNotContain("0");
      assertExited(cluster, "214 cudaErrorECCUncorrectable");
      assertThat(cluster.tasks).anyMatch(end -> end.reason().toString().contains("CudfException"));
    }
  }

  /** The executor's shutdown hangs too. */
  private static String failInAnotherLibrary(int task) {
    String executor = SparkEnv.get().executorId();
    if (executor.equals("0")) {
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> new Semaphore(0).acquireUninterruptibly()));
      throw new IllegalStateException(
          new CudfException(
              "CUDA error encountered at: copy.cu:12: 214 cudaErrorECCUncorrectable"));
    }
    LockSupport.parkNanos(Duration.ofMillis(100).toNanos());
    return executor;
  }

  private void assertSurvives(String rule, String policy, String error) throws Exception {
    try (Cluster cluster =
        start(
            rule,
            Map.of(
                "spark.bellows.gpu.onFatalError",
                policy,
                "spark.bellows.gpu.kernelTimeout",
                "10s"))) {
      assertThat(cluster.run(JOINS).gpuRows()).isPositive();
      assertThat(cluster.log.first(FAULT).text())
          .contains(FAULT + " 0, host ", "card CUDA stand-in GPU-", error, "SQL execution");
      if (policy.equals("exit")) {
        assertExited(cluster, error);
        assertThat(cluster.run(JOINS).cpuRowsByReason()).doesNotContainKey("cpuRowsNoGpu");
        assertThat(cluster.tasks).anyMatch(end -> end.taskInfo().executorId().equals("2"));
      } else {
        assertThat(cluster.tasks)
            .allMatch(
                end ->
                    end.taskInfo().successful()
                        && end.stageAttemptId() == 0
                        && end.taskInfo().attemptNumber() == 0);
        assertThat(cluster.run(JOINS).cpuRowsByReason()).containsKey("cpuRowsNoGpu");
        assertThat(cluster.executorsRemoved).isEmpty();
      }
      assertThat(cluster.log.containing(FAULT)).hasSize(1);
    }
  }

  private static void assertExited(Cluster cluster, String error) {
    DriverLog.Line fault = cluster.log.first(FAULT);
    assertThat(fault.text()).contains(error, "exits with code 70");
    assertThat(cluster.log.first("exited with code 70").millis() - fault.millis())
        .isBetween(0L, MILLIS_TO_EXIT);
    assertThat(cluster.tasks)
        .filteredOn(
            end ->
                end.taskInfo().executorId().equals("0")
                    && end.taskInfo().launchTime() > fault.millis())
        .isEmpty();
    Cluster.await(() -> cluster.everywhere(task -> SparkEnv.get().executorId()).contains("2"));
  }

  private Cluster start(String rules, Map<String, String> settings)
      throws IOException, InterruptedException {
    Path file =
        Files.writeString(
            folder.resolve("faults.json"),
            ("{'cudaDriverFaults': {" + rules + "}}").replace('\'', '"'));
    Map<String, String> all = new HashMap<>(settings);
    all.put("spark.bellows.gpu.faults", file.toString());
    return new Cluster(2, all);
  }
}
