package dev.bellows.bench;

import dev.bellows.bench.result.Json;
import dev.bellows.bench.worker.DuckDbWorker;
import dev.bellows.bench.worker.Job;
import dev.bellows.bench.worker.SparkWorker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;
import org.apache.spark.deploy.SparkSubmit;
import org.apache.spark.launcher.SparkLauncher;

/** How each engine's JVM is started. Every setting that could favour one of them is here. */
record EngineCommand(Project project, Setup setup) {
  /** DuckDB works in native memory, and its JVM only holds the answers. */
  private static final long DUCKDB_HEAP_MEBIBYTES = 256;

  ProcessBuilder of(Engine engine) throws IOException, InterruptedException {
    return switch (engine) {
      case SPARK -> submit(project.stockClassPath(), setup.memoryMebibytes(), Map.of());
      case COMET -> comet(false);
      case COMET_HASH -> comet(true);
      case DUCKDB -> duckDb();
      case BELLOWS, CPU, AUTO, GPU -> bellows(engine);
    };
  }

  /** Our cache of kernels and the driver's both start empty, so that the first pass is cold. */
  private ProcessBuilder bellows(Engine engine) throws IOException {
    Path caches = setup.logFolder().resolve(engine + "-caches");
    FileUtils.deleteDirectory(caches.toFile());
    Path kernels = Files.createDirectories(caches.resolve("kernels"));
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("spark.plugins", EmbeddedSpark.PLUGIN);
    settings.put("spark.bellows.gpu.kernelCache", kernels.toString());
    if (engine != Engine.BELLOWS) {
      settings.put("spark.bellows.device", engine.toString());
    }
    String jar = project.pluginJar().toUri().toString();
    ProcessBuilder process =
        submit(project.stockClassPath(), setup.memoryMebibytes(), settings, "--jars", jar);
    process.environment().put("CUDA_CACHE_PATH", caches.resolve("driver").toString());
    return process;
  }

  private ProcessBuilder comet(boolean hashJoins) throws IOException, InterruptedException {
    long half = setup.memoryMebibytes() / 2;
    Map<String, String> settings = new LinkedHashMap<>();
    settings.put("spark.plugins", "org.apache.spark.CometPlugin");
    settings.put(
        "spark.shuffle.manager",
        "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager");
    settings.put("spark.memory.offHeap.enabled", "true");
    settings.put("spark.memory.offHeap.size", half + "m");
    settings.put("spark.comet.nativeLoadRequired", "true");
    settings.put("spark.comet.exec.forceShuffledHashJoin", String.valueOf(hashJoins));
    // Comet's limit on a build side shrinks with the partition count, and we use few. Lift it.
    settings.put("spark.comet.exec.forceShuffledHashJoin.maxBuildSize", "0");
    return submit(project.classPathWith("comet"), half, settings);
  }

  private ProcessBuilder duckDb() throws IOException, InterruptedException {
    List<String> command =
        java(project.classPathWith("duckdb"), DUCKDB_HEAP_MEBIBYTES, DuckDbWorker.class);
    command.add(job());
    command.add(String.valueOf(setup.threads()));
    command.add(String.valueOf(setup.memoryMebibytes() - DUCKDB_HEAP_MEBIBYTES));
    return new ProcessBuilder(command);
  }

  private ProcessBuilder submit(
      List<Path> classPath, long heap, Map<String, String> engineSettings, String... options)
      throws IOException {
    Map<String, String> settings = new LinkedHashMap<>(engineSettings);
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.ui.showConsoleProgress", "false");
    settings.put("spark.sql.shuffle.partitions", String.valueOf(setup.partitions()));
    settings.put("spark.scheduler.minRegisteredResourcesRatio", "1");
    settings.putAll(setup.sparkSettings());

    List<String> command = java(classPath, heap, SparkSubmit.class);
    command.addAll(List.of("--master", setup.master(), "--class", SparkWorker.class.getName()));
    command.addAll(List.of(options));
    settings.forEach((key, value) -> command.addAll(List.of("--conf", key + "=" + value)));
    command.addAll(List.of(SparkLauncher.NO_RESOURCE, job()));

    ProcessBuilder process = new ProcessBuilder(command);
    if (setup.master().startsWith("local")) {
      process.environment().putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    }
    if (setup.localCluster()) {
      process
          .environment()
          .put(
              "SPARK_HOME",
              SparkHome.assemble(setup.logFolder().resolve("spark-home"), classPath).toString());
      process.environment().put("SPARK_SCALA_VERSION", "2.13");
    }
    return process;
  }

  private List<String> java(List<Path> classPath, long heapMebibytes, Class<?> main) {
    List<String> command = new ArrayList<>(setup.cores().commandPrefix());
    command.addAll(Programs.java(heapMebibytes, setup.jvmOptions(), classPath, main));
    return command;
  }

  private String job() throws IOException {
    return Json.write(new Job(setup.data().folder().toString(), setup.queries(), setup.passes()));
  }
}
