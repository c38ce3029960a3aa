package dev.bellows.cli.pack;

import static java.util.stream.Collectors.joining;

import dev.bellows.bench.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Runs what a kit must run, at a tiny size, to learn which classes that loads.
 *
 * @param launcher the command that takes each step's arguments
 */
public record Rehearsal(List<String> launcher, Path folder, Map<String, String> environment) {
  private static final String TINY_BENCHMARK =
      "bench gpu --data data --scale 0.02 --passes 1 --memory 2g --partitions 3";

  /** Shuffled joins, spills, join filters, large results and sorted shuffles, on tiny tables. */
  private static final List<String> AS_IF_LARGE =
      List.of(
          "spark.sql.autoBroadcastJoinThreshold=10k",
          "spark.shuffle.spill.numElementsForceSpillThreshold=5000",
          "spark.shuffle.sort.bypassMergeThreshold=1",
          "spark.task.maxDirectResultSize=1k",
          "spark.bellows.joinFilters.minScanSize=0",
          "spark.bellows.memory.maxOperatorSize=1m");

  /** TPC-H has few types and one codec. The placeholder is the codec's name. */
  private static final String PARQUET_ROUND_TRIP =
      """
      INSERT OVERWRITE DIRECTORY '%1$s' USING parquet OPTIONS (compression '%1$s')
      SELECT id, int(id) a, float(id) b, double(id) c, id > 1 d, string(id) e, timestamp(id) f,
        cast(id AS DECIMAL(30, 2)) g, array(id) h FROM range(3);
      SELECT * FROM parquet.`%1$s`;
      """;

  private record Step(String name, int expectedStatus, List<String> arguments) {
    static Step succeeding(String name, String words) {
      return new Step(name, 0, List.of(words.split(" ")));
    }
  }

  private static final List<Step> STEPS =
      List.of(
          Step.succeeding("doctor", "doctor"),
          Step.succeeding("tests", "test --gpu"),
          Step.succeeding("benchmark", TINY_BENCHMARK),
          Step.succeeding(
              "large-plans",
              TINY_BENCHMARK
                  + " --skip-kernels --engines spark,cpu --queries 2,13,16,17,18,21 --conf "
                  + String.join(" --conf ", AS_IF_LARGE)),
          new Step("parquet", 0, List.of("sql", parquetRoundTrips())),
          new Step("failing-task", 1, List.of("sql", "SELECT 1 / id FROM range(3)")));

  /** Returns the steps that went wrong. */
  public List<String> run() throws IOException, InterruptedException {
    Files.createDirectories(classLogs());
    List<String> failures = new ArrayList<>();
    for (Step step : STEPS) {
      Path log = folder.resolve(step.name() + ".log");
      System.err.println("Rehearsing " + step.name() + "; its log is " + log);
      int status =
          Programs.run(command(step).redirectErrorStream(true).redirectOutput(log.toFile()));
      if (status != step.expectedStatus()) {
        failures.add(step.name() + " ended with status " + status + "; see " + log);
      }
    }
    return failures;
  }

  /** In the form {@code java/lang/String}. */
  public Set<String> loadedClasses() throws IOException {
    Set<String> names = new HashSet<>();
    try (Stream<Path> logs = Files.list(classLogs())) {
      for (Path log : logs.toList()) {
        Files.readAllLines(log).forEach(line -> names.add(line.split(" ", 2)[0].replace('.', '/')));
      }
    }
    return names;
  }

  private static String parquetRoundTrips() {
    return Stream.of("gzip", "lz4", "lz4_raw", "zstd")
        .map(PARQUET_ROUND_TRIP::formatted)
        .collect(joining());
  }

  private Path classLogs() {
    return folder.resolve("classes");
  }

  /** The option reaches the command's own child JVMs through the environment. */
  private ProcessBuilder command(Step step) {
    List<String> command = new ArrayList<>(launcher);
    command.addAll(step.arguments());
    ProcessBuilder process = new ProcessBuilder(command).directory(folder.toFile());
    process.environment().putAll(environment);
    String logging = "'-Xlog:class+load:file=" + classLogs() + "/%p.log:none:filecount=0'";
    process.environment().merge("JAVA_TOOL_OPTIONS", logging, (own, added) -> own + " " + added);
    return process;
  }
}
