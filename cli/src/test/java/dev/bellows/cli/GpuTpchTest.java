package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.Benchmark;
import dev.bellows.bench.Cores;
import dev.bellows.bench.Engine;
import dev.bellows.bench.EngineResult;
import dev.bellows.bench.Project;
import dev.bellows.bench.Setup;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.suite.Suite;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** TPC-H through the packaged jar, on the stand-in. */
class GpuTpchTest {
  private static final List<String> OPERATORS =
      List.of(
          "Scan",
          "BroadcastHashJoin",
          "ShuffledHashJoin",
          "HashAggregate",
          "Sort",
          "ShuffleExchange");

  @Test
  void allQueriesRunOnTheCard() throws Exception {
    List<QueryRun> runs = runAll(Map.of());
    assertThat(runs)
        .allSatisfy(
            run -> {
              Map<String, Long> onGpu = run.execution().plan().gpuRowsByOperator();
              assertThat(onGpu)
                  .as(run.query().name())
                  .containsKeys("BellowsScan", "BellowsHashAggregate", "BellowsShuffleExchange");

              assertThat(run.execution().plan().cpuRowsByReason())
                  .doesNotContainKeys("cpuRowsNoGpu", "cpuRowsMemory", "cpuRowsWaiting");
            });
  }

  @Test
  void allQueriesRunWithLittleMemory() throws Exception {
    List<QueryRun> runs = runAll(Map.of("BELLOWS_STAND_IN_MEMORY", "32m"));
    assertThat(runs)
        .anySatisfy(
            run ->
                assertThat(run.execution().plan().cpuRowsByReason()).containsKey("cpuRowsMemory"));
  }

  @Tag("long")
  @ParameterizedTest
  @MethodSource("seeds")
  void allQueriesRunUnderAnyOrderOfStreams(int seed) throws Exception {
    runAll(Map.of("BELLOWS_STAND_IN_SEED", Integer.toString(seed)));
  }

  static IntStream seeds() {
    return IntStream.rangeClosed(2, 21);
  }

  /** One card is assigned, and its line comes from a file that only the driver has. */
  @Test
  void anExecutorTakesItsCardAndThresholdsFromTheDriver(@TempDir Path folder) throws Exception {
    Path thresholds =
        Files.writeString(
            folder.resolve("gpus.conf"),
            "\uFEFF# Rows\r\n*: 900000000, 999999999\r\nstand-in 1: 0, 1g\r\n");
    Path script =
        Files.writeString(
            folder.resolve("find"),
            "#!/bin/sh\necho '{\"name\": \"gpu\", \"addresses\": [\"7\"]}'\n");
    assertThat(script.toFile().setExecutable(true)).isTrue();
    Map<String, String> settings =
        Map.of(
            "spark.executorEnv.CUDA_VISIBLE_DEVICES", "0,7",
            "spark.executorEnv.BELLOWS_STAND_IN_CARDS", "2",
            "spark.worker.resource.gpu.amount", "1",
            "spark.worker.resource.gpu.discoveryScript", script.toString(),
            "spark.executor.resource.gpu.amount", "1",
            "spark.task.resource.gpu.amount", "1",
            "spark.bellows.gpu.thresholds", thresholds.toString());
    try (Cluster cluster = new Cluster(1, settings)) {
      cluster.run(6);
      cluster.spark().conf().set("spark.bellows.device", "auto");
      assertThat(cluster.run(6).gpuRows()).isPositive();
      cluster.spark().conf().set("spark.bellows.gpu.minOffload", "100m");
      assertThat(cluster.run(6).gpuRows()).isZero();
    }
  }

  /** Some joins are shuffled, and some are broadcast. */
  private static List<QueryRun> runAll(Map<String, String> card) throws Exception {
    Map<String, String> environment = new HashMap<>(card);
    environment.put("LD_LIBRARY_PATH", Fixtures.standIn());
    Map<String, String> settings = Map.of("spark.sql.autoBroadcastJoinThreshold", "100k");

    Setup setup =
        new Setup(
            Fixtures.tinyTables(),
            Suite.TPCH.queries(),
            1,
            "local[3]",
            1024,
            3,
            settings,
            List.of(Fixtures.QUICK_START),
            environment,
            Cores.all());
    EngineResult result =
        new Benchmark(Project.current(), setup, System.err).run(Set.of(Engine.GPU)).get(0);
    assertThat(result.problems()).isEmpty();
    assertThat(result.runs()).hasSize(Suite.TPCH.queries().size());
    assertThat(
            result.runs().stream()
                .flatMap(run -> run.execution().plan().gpuRowsByOperator().keySet().stream()))
        .containsAll(OPERATORS.stream().map(name -> "Bellows" + name).toList());
    return result.runs();
  }
}
