package dev.bellows.bench.learn;

import dev.bellows.bench.Programs;
import dev.bellows.bench.Project;
import dev.bellows.bench.TextTable;
import dev.bellows.bench.result.Json;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Times a learner beside its peers: one fresh process at a time, on the same files and cores. */
public record LearningBenchmark(
    Project project,
    Subject subject,
    double scale,
    int passes,
    List<String> jvmOptions,
    String python) {
  public static final String BELLOWS = "bellows";

  private static final long HEAP_MEBIBYTES = 8192;

  /**
   * With no engines named, each case's own peers run, and then Bellows. Clusters are compared with
   * the first engine's.
   */
  public void run(List<Subject.Case> cases, List<String> engines, PrintStream out)
      throws IOException, InterruptedException {
    TextTable table = new TextTable(column -> column > 1);
    table.add(List.of("Data", "Engine", "Fit, s", "of it reading", "Apply, s", "Result"));
    for (Subject.Case data : cases) {
      Path folder =
          Files.createDirectories(
              project.dataFolder().resolve(subject + "/" + data.name() + "-" + scale));
      List<FloatBuffer> results = new ArrayList<>();
      for (String engine :
          engines.isEmpty() ? List.of((data.peers() + "," + BELLOWS).split(",")) : engines) {
        System.err.println("Running " + engine + " on " + data.name());
        LearningJob job =
            new LearningJob(
                engine,
                subject.name(),
                file(data, folder, false),
                file(data, folder, true),
                folder.resolve("results").toString(),
                data.settings(),
                Runtime.getRuntime().availableProcessors(),
                passes);
        List<String[]> seconds = time(command(job), folder.resolve(engine + ".log"));
        results.add(
            ByteBuffer.wrap(Files.readAllBytes(Path.of(job.results())))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer());
        table.add(
            List.of(
                data.name(),
                engine,
                column(seconds, 1),
                engine.equals(BELLOWS) ? column(seconds, 3) : "",
                column(seconds, 2),
                judge(job, results.get(0), results.get(results.size() - 1))));
      }
    }
    table.print(out);
  }

  private String judge(LearningJob job, FloatBuffer first, FloatBuffer own) throws IOException {
    return switch (subject) {
      case TREES ->
          Accuracy.of(job.setting("classes"), Matrix.read(Path.of(job.heldOut())).labels(), own);
      case NEIGHBORS -> Accuracy.ofDistances(own);
      case ML -> String.format(Locale.ROOT, "%.6g", own.get(0));
      case HDBSCAN -> Accuracy.ofClusters(first, own);
    };
  }

  private String file(Subject.Case data, Path folder, boolean heldOut) throws IOException {
    Path file = folder.resolve(heldOut ? "held-out" : "training");
    if (!Files.exists(file)) {
      data.source().make(scale, heldOut).write(file);
    }
    return file.toString();
  }

  /** The workers are named in text, as this JVM cannot load what XGBoost's needs. */
  private ProcessBuilder command(LearningJob job) throws IOException, InterruptedException {
    String workers = getClass().getPackageName();
    List<String> command =
        switch (job.engine()) {
          case BELLOWS, "mllib" ->
              Programs.java(
                  HEAP_MEBIBYTES,
                  jvmOptions,
                  project.classPathWithPlugin(),
                  workers + ".BellowsWorker");
          case "xgboost" ->
              Programs.java(
                  HEAP_MEBIBYTES,
                  jvmOptions,
                  project.classPathWith("xgboost"),
                  workers + ".XgboostWorker");
          default ->
              new ArrayList<>(
                  List.of(
                      python, project.root().resolve("bench/src/main/python/peers.py").toString()));
        };
    command.add(Json.write(job));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    process
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("OPENBLAS_") || name.endsWith("_NUM_THREADS"));
    return process;
  }

  private static List<String[]> time(ProcessBuilder command, Path log)
      throws IOException, InterruptedException {
    int status = Programs.run(command.redirectErrorStream(true).redirectOutput(log.toFile()));
    if (status != 0) {
      throw new IOException("The engine ended with status " + status + "; see " + log);
    }
    return Files.readAllLines(log).stream()
        .filter(line -> line.startsWith(LearningJob.REPORT_PREFIX))
        .map(line -> line.split(" "))
        .toList();
  }

  private static String column(List<String[]> passes, int index) {
    return passes.stream()
        .map(words -> String.format(Locale.ROOT, "%.2f", Double.parseDouble(words[index])))
        .collect(Collectors.joining(" / "));
  }
}
