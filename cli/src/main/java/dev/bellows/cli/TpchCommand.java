package dev.bellows.cli;

import dev.bellows.bench.Benchmark;
import dev.bellows.bench.Cores;
import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.Engine;
import dev.bellows.bench.Project;
import dev.bellows.bench.Report;
import dev.bellows.bench.Setup;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the TPC-H benchmark. */
@Command(
    name = "tpch",
    sortOptions = false,
    description = {
      "Time TPC-H on each engine, in a JVM of its own, by default at scale 1 on local[2].",
      "Every answer is checked against stock Spark's, which are kept with the data."
    })
final class TpchCommand implements Callable<Integer> {
  private static final int DEFAULT_PASSES = 2;
  private static final int THREADS = 2;

  @Mixin DataOptions dataOptions = new DataOptions();

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "Some of spark, comet, comet-hash, duckdb and bellows. Default: all.")
  List<Engine> engines = new ArrayList<>(EnumSet.range(Engine.SPARK, Engine.BELLOWS));

  @Mixin BenchmarkOptions options = new BenchmarkOptions(DEFAULT_PASSES);

  @Override
  public Integer call() throws IOException, InterruptedException {
    DataOptions.Choice choice = dataOptions.choose(1);
    Setup setup = options.setup(choice.data(), THREADS, Cores.all());
    EmbeddedSpark.generate(choice.data(), choice.scale());
    Benchmark benchmark = new Benchmark(Project.current(), setup, System.err);
    Report report = new Report(setup, benchmark.run(EnumSet.copyOf(engines)));
    report.print(System.out);
    return report.problems().isEmpty() ? 0 : 1;
  }
}
