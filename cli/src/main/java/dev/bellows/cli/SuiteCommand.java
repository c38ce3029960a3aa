package dev.bellows.cli;

import dev.bellows.bench.Benchmark;
import dev.bellows.bench.Chart;
import dev.bellows.bench.Cores;
import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.Engine;
import dev.bellows.bench.Project;
import dev.bellows.bench.Report;
import dev.bellows.bench.Setup;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of a benchmark against other engines. Its name says which suite it runs. */
@Command(sortOptions = false)
final class SuiteCommand implements Callable<Integer> {
  private static final int DEFAULT_PASSES = 2;
  private static final int THREADS = 2;

  private final Suite suite;

  @Mixin DataOptions dataOptions = new DataOptions();

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description =
          "Some of spark, comet, comet-hash, bellows and, for TPC-H, duckdb. Default: all.")
  List<Engine> engines = new ArrayList<>(EnumSet.range(Engine.SPARK, Engine.BELLOWS));

  @Option(
      names = "--chart",
      paramLabel = "FILE",
      description = "Draw the totals in this SVG file, if every answer matches.")
  @Nullable Path chart;

  @Mixin BenchmarkOptions options = new BenchmarkOptions(DEFAULT_PASSES);

  private SuiteCommand(Suite suite) {
    this.suite = suite;
    engines.removeIf(engine -> engine == Engine.DUCKDB && suite != Suite.TPCH);
  }

  static CommandLine of(Suite suite) {
    CommandLine command = new CommandLine(new SuiteCommand(suite));
    command
        .getCommandSpec()
        .usageMessage()
        .description(
            "%s, on each engine in a JVM of its own, by default at scale %s on local[2]."
                .formatted(suite.title, TableFolder.format(suite.defaultScale)),
            "Every answer is checked against stock Spark's, which are kept with the data.");
    return command;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (engines.contains(Engine.DUCKDB) && suite != Suite.TPCH) {
      throw new IllegalArgumentException("Only TPC-H is written in SQL that DuckDB reads.");
    }
    DataOptions.Choice choice = dataOptions.choose(suite, suite.defaultScale);
    Setup setup = options.setup(choice.data(), THREADS, Cores.all());
    EmbeddedSpark.generate(choice.data(), choice.scale());
    Benchmark benchmark = new Benchmark(Project.current(), setup, System.err);
    Report report = new Report(setup, benchmark.run(EnumSet.copyOf(engines)));
    report.print(System.out);
    if (chart != null && report.problems().isEmpty()) {
      Files.writeString(chart, new Chart(setup, report.results()).toSvg());
    }
    return report.problems().isEmpty() ? 0 : 1;
  }
}
