package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.suite.Suite;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Two hundred queries under random faults. A card is soon retired, so they are spread over several
 * applications.
 */
@Tag("long")
class GpuSoakTest {
  private static final int QUERIES = 25;
  private static final List<String> FUNCTIONS =
      List.of(
          "*",
          "cuLaunchKernel",
          "cuMemAlloc",
          "cuMemFree",
          "cuMemcpyHtoDAsync",
          "cuMemcpyDtoHAsync",
          "cuStreamSynchronize",
          "cuEventRecord");
  private static final List<String> MILD =
      List.of(
          "'substituteReturnCode': 1",
          "'substituteReturnCode': 2",
          "'substituteReturnCode': 701",
          "'delayMillis': 20");
  private static final List<String> STICKY =
      List.of(
          "'injectionType': 0",
          "'injectionType': 1",
          "'substituteReturnCode': 214",
          "'substituteReturnCode': 700");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5, 6, 7, 8})
  void noAnswerIsWrongAndNothingLeaks(int seed) throws Exception {
    Random random = new Random(seed);
    Map<String, String> settings =
        Map.of(
            "spark.bellows.gpu.faults",
            writeFaults(random, "").toString(),
            "spark.bellows.gpu.onFatalError",
            seed % 2 == 0 ? "exit" : "cpu",
            "spark.executorEnv.BELLOWS_STAND_IN_CARDS",
            "2",
            "spark.executorEnv.BELLOWS_STAND_IN_SEED",
            Integer.toString(seed));
    try (Cluster cluster = new Cluster(2, settings)) {
      long gpuRows = 0;
      for (int round = 0; round < QUERIES; round++) {
        Cluster.await(() -> !cluster.liveExecutors().isEmpty());
        String victim = pick(random, cluster.liveExecutors().stream().sorted().toList());
        writeFaults(random, round % 10 == 5 ? victim : "");
        if (round % 10 == 9) {
          killSoon(victim, random.nextInt(800));
        }
        gpuRows += cluster.run(1 + random.nextInt(Suite.TPCH.queries().size())).gpuRows();
      }
      assertThat(gpuRows).isPositive();
      assertThat(Cluster.gauge("gpuFaults")).isPositive();
      assertThat(cluster.executorsRemoved).isNotEmpty();
      Cluster.await(
          () ->
              cluster.everywhere(task -> Cluster.gauge("gpuBytesInUse") + temporaryFiles()).stream()
                  .allMatch(leaked -> leaked == 0));
    }
  }

  private static long temporaryFiles() {
    return SparkEnv.get()
        .blockManager()
        .diskBlockManager()
        .getAllFiles()
        .count(file -> file.getName().startsWith("temp_"));
  }

  private static void killSoon(String executor, int millis) {
    Runnable kill =
        () ->
            ProcessHandle.current()
                .children()
                .filter(
                    child ->
                        String.join(" ", child.info().arguments().orElse(new String[0]))
                            .contains("--executor-id " + executor + " "))
                .forEach(ProcessHandle::destroyForcibly);
    CompletableFuture.delayedExecutor(millis, TimeUnit.MILLISECONDS).execute(kill);
  }

  /** All executors get mild faults, and the victim, if there is one, a sticky one. */
  private Path writeFaults(Random random, String victim) throws IOException {
    String rules = "{'percent': 1, 'interceptionCount': 5, %s}".formatted(pick(random, MILD));
    if (!victim.isEmpty()) {
      rules +=
          ", {'executor': '%s', 'nthCall': %d, %s}"
              .formatted(victim, 1 + random.nextInt(10), pick(random, STICKY));
    }
    String text =
        "{'dynamic': true, 'seed': %d, 'cudaDriverFaults': {'%s': [%s]}}"
            .formatted(random.nextInt(), pick(random, FUNCTIONS), rules);
    Path next = Files.writeString(folder.resolve("next.json"), text.replace('\'', '"'));
    return Files.move(next, folder.resolve("faults.json"), StandardCopyOption.ATOMIC_MOVE);
  }

  private static String pick(Random random, List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
