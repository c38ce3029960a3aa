package dev.bellows.cli;

import dev.bellows.bench.Benchmark;
import dev.bellows.bench.Cores;
import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.Engine;
import dev.bellows.bench.EngineResult;
import dev.bellows.bench.Programs;
import dev.bellows.bench.Project;
import dev.bellows.bench.Report;
import dev.bellows.bench.Setup;
import dev.bellows.bench.gpu.KernelBenchmark;
import dev.bellows.bench.suite.Suite;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The options of the GPU benchmark. */
@Command(
    name = "gpu",
    sortOptions = false,
    description = {
      "Time the GPU's kernels, then TPC-H on each device, by default at scale 10.",
      "Stock Spark runs one pass. Its answers check the others, and are kept with the data."
    })
final class GpuCommand implements Callable<Integer> {
  private static final int DEFAULT_SCALE = 10;
  private static final int DEFAULT_PASSES = 3;
  private static final int ROWS_ON_A_CARD = 60_000_000;
  private static final int ROWS_ON_THE_STAND_IN = 20_000;

  @Mixin DataOptions dataOptions = new DataOptions();

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "Some of spark, cpu, auto and gpu. Default: all.")
  List<Engine> engines =
      new ArrayList<>(List.of(Engine.SPARK, Engine.CPU, Engine.AUTO, Engine.GPU));

  @Option(
      names = "--cores",
      paramLabel = "N",
      description = "Each engine's threads, and the cores it may use. Default: ${DEFAULT-VALUE}.")
  int cores = 4;

  @Option(
      names = "--rows",
      paramLabel = "N",
      description =
          "For the kernels. Default: "
              + ROWS_ON_A_CARD
              + ", or "
              + ROWS_ON_THE_STAND_IN
              + " on the stand-in.")
  @Nullable Integer rows;

  @Option(names = "--skip-kernels", description = "Run only TPC-H.")
  boolean skipKernels;

  @Option(names = "--skip-tpch", description = "Run only the kernels.")
  boolean skipTpch;

  @Mixin BenchmarkOptions options = new BenchmarkOptions(DEFAULT_PASSES);

  @Override
  public Integer call() throws IOException, InterruptedException {
    checkOptions();
    DataOptions.Choice choice = dataOptions.choose(Suite.TPCH, DEFAULT_SCALE);
    Setup setup = options.setup(choice.data(), cores, Cores.atMost(cores));
    boolean real = checkCard().map(HostCard::isReal).orElse(false);
    if (!skipKernels) {
      timeKernels(setup, rows != null ? rows : real ? ROWS_ON_A_CARD : ROWS_ON_THE_STAND_IN);
    }
    if (skipTpch) {
      return 0;
    }
    EmbeddedSpark.generate(choice.data(), choice.scale());
    Report report = new Report(setup, timeEngines(setup));
    report.print(System.out);
    return report.problems().isEmpty() ? 0 : 1;
  }

  private void checkOptions() {
    if (cores < 1 || (rows != null && rows < 1)) {
      throw new IllegalArgumentException("--cores and --rows must be at least 1.");
    }
    if (skipKernels && skipTpch) {
      throw new IllegalArgumentException("--skip-kernels with --skip-tpch leaves nothing to run.");
    }
  }

  private Optional<HostCard> checkCard() throws IOException {
    Optional<HostCard> card = HostCard.current();
    boolean needed = !skipKernels || engines.contains(Engine.AUTO) || engines.contains(Engine.GPU);
    if (needed && card.isEmpty()) {
      throw new IOException(
          HostCard.NONE
              + " To try the benchmark without a GPU, run it at --scale 0.02 with"
              + " LD_LIBRARY_PATH=$(tools/cuda-stand-in/build).");
    }
    if (needed && !card.get().isReal()) {
      System.out.println("Running on the stand-in, whose times say nothing about a GPU.");
    }
    return card;
  }

  private static void timeKernels(Setup setup, int rows) throws IOException, InterruptedException {
    List<String> command =
        Programs.java(
            setup.memoryMebibytes(),
            setup.jvmOptions(),
            Project.current().classPathWithPlugin(),
            KernelBenchmark.class);
    command.add(String.valueOf(rows));
    int status = Programs.run(new ProcessBuilder(command).inheritIO());
    if (status != 0) {
      throw new IOException(
          "The kernel benchmark ended with status " + status + "; --skip-kernels leaves it out.");
    }
  }

  private List<EngineResult> timeEngines(Setup setup) throws IOException, InterruptedException {
    List<EngineResult> results = new ArrayList<>();
    for (Engine engine : EnumSet.copyOf(engines)) {
      Setup conditions = engine == Engine.SPARK ? setup.once(setup.queries()) : setup;
      results.addAll(new Benchmark(Project.current(), conditions, System.err).run(Set.of(engine)));
    }
    return results;
  }
}
