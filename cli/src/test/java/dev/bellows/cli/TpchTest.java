package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bellows.bench.Benchmark;
import dev.bellows.bench.Cores;
import dev.bellows.bench.Engine;
import dev.bellows.bench.EngineResult;
import dev.bellows.bench.Project;
import dev.bellows.bench.Setup;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * The packaged jar, submitted with --jars to a JVM of its own. The benchmark reports a wrong
 * answer, a failed query or a stock operator as a problem.
 */
class TpchTest {
  private static final String LOCAL = "local[2]";
  private static final String CLUSTER = "local-cluster[2,1,1024]";
  private static final List<Query> GPU_QUERIES = List.of(Query.tpch(1), Query.tpch(6));
  private static final Map<String, String> ON_GPU = Map.of("spark.bellows.device", "gpu");

  private static TableFolder tiny;

  @BeforeAll
  static void generateTinyTables() throws IOException {
    tiny = Fixtures.tinyTables();
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void allQueriesRunWhollyInBellows(String adaptive) throws Exception {
    Map<String, String> settings = Map.of("spark.sql.adaptive.enabled", adaptive);
    EngineResult result = run(tiny, Suite.TPCH.queries(), LOCAL, settings, Map.of());
    assertThat(result.problems()).isEmpty();
    assertThat(result.runs())
        .hasSize(Suite.TPCH.queries().size())
        .allSatisfy(run -> assertThat(run.execution().answer().rows()).isNotEmpty());
  }

  /** Tiny tables would all be broadcast; a low threshold sends joins through shuffles. */
  @Test
  void allQueriesRunOnAClusterWithShuffledJoins() throws Exception {
    Map<String, String> settings = Map.of("spark.sql.autoBroadcastJoinThreshold", "10k");
    assertThat(run(tiny, Suite.TPCH.queries(), CLUSTER, settings, Map.of()).problems()).isEmpty();
  }

  @Test
  @Tag("long")
  void scaleOneRunsOnAClusterOfSmallExecutors() throws Exception {
    assertThat(
            run(Fixtures.tables(1), Suite.TPCH.queries(), CLUSTER, Map.of(), Map.of()).problems())
        .isEmpty();
  }

  @Test
  void theGpuBenchmarkComparesTheDevices() throws Exception {
    Outcome outcome = benchGpu("--engines=cpu,gpu", "--rows=1000");
    assertThat(outcome.status()).as(outcome.output() + outcome.errors()).isZero();
    assertThat(outcome.output()).contains("stand-in", "cpu/gpu", "Every answer matches");
  }

  @Test
  void theGpuBenchmarkFailsIfTheGpuDidNothing() throws Exception {
    Outcome outcome =
        benchGpu("--engines=gpu", "--skip-kernels", "--conf=spark.bellows.device=cpu");
    assertThat(outcome.output()).contains("FAILED gpu: no rows ran on the GPU");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void askingForAGpuThatIsNotThereFailsAtStartUp() throws Exception {
    assumeFalse(Files.exists(Path.of("/dev/nvidiactl")), "this machine has a GPU");
    EngineResult result = run(tiny, GPU_QUERIES, LOCAL, ON_GPU, Map.of("LD_LIBRARY_PATH", ""));
    assertThat(result.runs()).isEmpty();
    assertThat(result.problems()).first().asString().contains("libcuda");
  }

  private static Outcome benchGpu(String... options) throws IOException, InterruptedException {
    List<String> arguments = new ArrayList<>(List.of("bench", "gpu", "--data=" + tiny.folder()));
    arguments.addAll(
        List.of(
            "--queries=6", "--passes=1", "--memory=1g", "--jvm-option=" + Fixtures.QUICK_START));
    arguments.addAll(List.of(options));
    return new Launcher(
            Project.current().root(),
            Fixtures.FOLDER,
            Map.of("LD_LIBRARY_PATH", Fixtures.standIn()))
        .run(arguments.toArray(String[]::new));
  }

  private static EngineResult run(
      TableFolder data,
      List<Query> queries,
      String master,
      Map<String, String> settings,
      Map<String, String> environment)
      throws IOException, InterruptedException {
    List<String> options = data.equals(tiny) ? List.of(Fixtures.QUICK_START) : List.of();
    Map<String, String> all = new HashMap<>(settings);
    all.put("spark.executor.extraJavaOptions", String.join(" ", options));
    Setup setup =
        new Setup(data, queries, 1, master, 1024, 16, all, options, environment, Cores.all());
    return new Benchmark(Project.current(), setup, System.err).run(Set.of(Engine.BELLOWS)).get(0);
  }
}
