package dev.bellows.cli;

import dev.bellows.bench.Project;
import dev.bellows.bench.learn.TreeBenchmark;
import dev.bellows.bench.learn.TreeCase;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of the benchmark of boosted trees. */
@Command(
    name = "trees",
    sortOptions = false,
    description = "Time boosted trees beside XGBoost and LightGBM, on all cores.")
final class TreesCommand implements Callable<Integer> {
  private static final long HEAP_MEBIBYTES = 8192;

  @Option(
      names = "--sets",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all but fashion.")
  List<TreeCase> cases = new ArrayList<>(EnumSet.complementOf(EnumSet.of(TreeCase.FASHION)));

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "Some of ${COMPLETION-CANDIDATES}. Default: all.")
  List<TreeBenchmark.Trainer> trainers =
      new ArrayList<>(EnumSet.allOf(TreeBenchmark.Trainer.class));

  @Option(
      names = "--scale",
      paramLabel = "N",
      description = "Multiplies the generated rows, up to 4. Default: ${DEFAULT-VALUE}.")
  double scale = 1;

  @Option(
      names = "--passes",
      paramLabel = "N",
      description = "The first pass is cold. Default: ${DEFAULT-VALUE}.")
  int passes = 1;

  @Option(
      names = "--python",
      paramLabel = "PROGRAM",
      description = "One that has LightGBM. Default: ${DEFAULT-VALUE}.")
  String python = "python3";

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "An option for every engine's JVM; repeatable.")
  List<String> jvmOptions = new ArrayList<>();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (passes < 1 || !(scale > 0 && scale <= 4)) {
      throw new IllegalArgumentException(
          "--passes must be at least 1, and --scale above 0 and at most 4.");
    }
    new TreeBenchmark(Project.current(), scale, passes, HEAP_MEBIBYTES, jvmOptions, python)
        .run(cases, trainers, System.out);
    return 0;
  }
}
