package dev.bellows.cli;

import dev.bellows.bench.Cores;
import dev.bellows.bench.Setup;
import dev.bellows.bench.suite.TableFolder;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.network.util.JavaUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The conditions that every benchmark lets its user choose. */
final class BenchmarkOptions {
  private static final long LEAST_MEBIBYTES = 512;

  @Option(
      names = "--queries",
      split = ",",
      paramLabel = "NAME",
      description = "Names or numbers. Default: all.")
  List<String> queries = new ArrayList<>();

  @Option(
      names = "--passes",
      paramLabel = "N",
      description = "The first pass is cold, and the last is warm. Default: ${DEFAULT-VALUE}.")
  int passes;

  @Option(
      names = "--memory",
      paramLabel = "SIZE",
      description =
          "For each engine; Comet has half of it off the heap. Default: ${DEFAULT-VALUE}.")
  String memory = "16g";

  @Option(
      names = "--partitions",
      paramLabel = "N",
      description = "Shuffle partitions. Default: ${DEFAULT-VALUE}.")
  int partitions = 16;

  @Option(
      names = "--master",
      paramLabel = "URL",
      description = "Such as local-cluster[2,1,1024], in place of a local Spark.")
  @Nullable String master;

  @Option(
      names = "--conf",
      paramLabel = "KEY=VALUE",
      description = "A setting for every engine that runs in Spark; repeatable.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "An option for every engine's JVM; repeatable.")
  List<String> jvmOptions = new ArrayList<>();

  BenchmarkOptions(int defaultPasses) {
    passes = defaultPasses;
  }

  Setup setup(TableFolder data, int localThreads, Cores cores) {
    if (passes < 1 || partitions < 1) {
      throw new IllegalArgumentException("--passes and --partitions must be at least 1.");
    }
    return new Setup(
        data,
        queries.isEmpty()
            ? data.suite().queries()
            : queries.stream().map(data.suite()::query).distinct().toList(),
        passes,
        master == null ? "local[" + localThreads + "]" : master,
        mebibytes(),
        partitions,
        settings,
        jvmOptions,
        Map.of(),
        cores);
  }

  private long mebibytes() {
    long mebibytes = memory.matches("(?i)\\d{1,6}[mg]b?") ? JavaUtils.byteStringAsMb(memory) : 0;
    if (mebibytes < LEAST_MEBIBYTES) {
      throw new IllegalArgumentException(
          "--memory takes a size such as 2g or 1500m, from " + LEAST_MEBIBYTES + "m.");
    }
    return mebibytes;
  }
}
