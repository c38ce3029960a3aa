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

/**
 * Times boosted trees beside XGBoost and LightGBM: one fresh process at a time, on the same files
 * and cores.
 */
public record TreeBenchmark(
    Project project,
    double scale,
    int passes,
    long mebibytes,
    List<String> jvmOptions,
    String python) {
  /** Who trains. */
  public enum Trainer {
    XGBOOST,
    LIGHTGBM,
    BELLOWS;

    @Override
    public String toString() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public void run(List<TreeCase> cases, List<Trainer> trainers, PrintStream out)
      throws IOException, InterruptedException {
    TextTable table = new TextTable(column -> column > 1);
    table.add(List.of("Data", "Engine", "Fit, s", "Score, s", "Held out"));
    for (TreeCase data : cases) {
      Path folder =
          Files.createDirectories(project.dataFolder().resolve("trees/" + data + "-" + scale));
      TreeJob job =
          new TreeJob(
              file(data, folder, false),
              file(data, folder, true),
              folder.resolve("predictions").toString(),
              data.classes,
              data.depth,
              data.rounds,
              Runtime.getRuntime().availableProcessors(),
              passes);
      for (Trainer trainer : trainers) {
        System.err.println("Running " + trainer + " on " + data);
        List<String[]> seconds = time(command(trainer, job), folder.resolve(trainer + ".log"));
        FloatBuffer predictions =
            ByteBuffer.wrap(Files.readAllBytes(Path.of(job.predictions())))
                .order(ByteOrder.LITTLE_ENDIAN)
                .asFloatBuffer();
        table.add(
            List.of(
                data.toString(),
                trainer.toString(),
                column(seconds, 1),
                column(seconds, 2),
                Accuracy.of(
                    data.classes, Matrix.read(Path.of(job.heldOut())).labels(), predictions)));
      }
    }
    table.print(out);
  }

  private String file(TreeCase data, Path folder, boolean heldOut) throws IOException {
    Path file = folder.resolve(heldOut ? "held-out" : "training");
    if (!Files.exists(file)) {
      data.make(scale, heldOut).write(file);
    }
    return file.toString();
  }

  private ProcessBuilder command(Trainer trainer, TreeJob job)
      throws IOException, InterruptedException {
    List<String> command =
        switch (trainer) {
          case BELLOWS ->
              Programs.java(
                  mebibytes,
                  jvmOptions,
                  project.classPathWithPlugin(),
                  TreesWorker.class.getName());
          case XGBOOST ->
              Programs.java(
                  mebibytes,
                  jvmOptions,
                  project.classPathWith("xgboost"),
                  "dev.bellows.bench.learn.XgboostWorker");
          case LIGHTGBM ->
              new ArrayList<>(
                  List.of(
                      python,
                      project
                          .root()
                          .resolve("bench/src/main/python/lightgbm_worker.py")
                          .toString()));
        };
    command.add(Json.write(job));
    ProcessBuilder process = new ProcessBuilder(command);
    process.environment().putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    process
        .environment()
        .keySet()
        .removeIf(name -> name.startsWith("OPENBLAS_") || name.equals("OMP_NUM_THREADS"));
    return process;
  }

  private static List<String[]> time(ProcessBuilder command, Path log)
      throws IOException, InterruptedException {
    int status = Programs.run(command.redirectErrorStream(true).redirectOutput(log.toFile()));
    if (status != 0) {
      throw new IOException("The engine ended with status " + status + "; see " + log);
    }
    return Files.readAllLines(log).stream()
        .filter(line -> line.startsWith(TreeJob.REPORT_PREFIX))
        .map(line -> line.split(" "))
        .toList();
  }

  private static String column(List<String[]> passes, int index) {
    return passes.stream()
        .map(words -> String.format(Locale.ROOT, "%.2f", Double.parseDouble(words[index])))
        .collect(Collectors.joining(" / "));
  }
}
