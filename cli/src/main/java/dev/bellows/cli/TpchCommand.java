package dev.bellows.cli;

import dev.bellows.bench.Benchmark;
import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.Engine;
import dev.bellows.bench.Project;
import dev.bellows.bench.Report;
import dev.bellows.bench.Setup;
import dev.bellows.bench.tpch.TpchData;
import dev.bellows.bench.tpch.TpchQuery;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.apache.spark.network.util.JavaUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the TPC-H benchmark. */
@Command(
    name = "tpch",
    sortOptions = false,
    description = {
      "Time TPC-H on each engine, in a JVM of its own, by default at scale 1.",
      "Every answer is checked against stock Spark's, which are kept with the data."
    })
final class TpchCommand implements Callable<Integer> {
  private static final long LEAST_MEBIBYTES = 512;

  @Mixin DataOptions dataOptions = new DataOptions();

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "Some of spark, comet, comet-hash, duckdb and bellows. Default: all.")
  List<Engine> engines = new ArrayList<>(List.of(Engine.values()));

  @Option(names = "--queries", split = ",", paramLabel = "N", description = "Default: 1 to 22.")
  List<TpchQuery> queries = new ArrayList<>(TpchQuery.all());

  @Option(
      names = "--passes",
      paramLabel = "N",
      description = "The first pass is cold, and the last is warm. Default: ${DEFAULT-VALUE}.")
  int passes = 2;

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
      description = "Such as local-cluster[2,1,1024]. Default: ${DEFAULT-VALUE}.")
  String master = "local[2]";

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

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (passes < 1 || partitions < 1) {
      throw new IllegalArgumentException("--passes and --partitions must be at least 1.");
    }
    DataOptions.Choice choice = dataOptions.choose(1);
    Setup setup = setup(choice.data());
    EmbeddedSpark.generate(choice.data(), choice.scale());
    Benchmark benchmark = new Benchmark(Project.current(), setup, System.err);
    Report report = new Report(setup, benchmark.run(EnumSet.copyOf(engines)));
    report.print(System.out);
    return report.problems().isEmpty() ? 0 : 1;
  }

  private Setup setup(TpchData data) {
    List<TpchQuery> distinct = queries.stream().distinct().toList();
    return new Setup(
        data, distinct, passes, master, mebibytes(), partitions, settings, jvmOptions, Map.of());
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
