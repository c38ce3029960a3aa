package dev.bellows.cli;

import dev.bellows.bench.Project;
import dev.bellows.bench.learn.LearningBenchmark;
import dev.bellows.bench.learn.Subject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The options of a learner's benchmark. */
@Command(sortOptions = false)
final class LearningCommand implements Callable<Integer> {
  @Option(
      names = "--sets",
      split = ",",
      paramLabel = "NAME",
      description = "Default: all that are generated.")
  List<String> sets = new ArrayList<>();

  @Option(
      names = "--engines",
      split = ",",
      paramLabel = "NAME",
      description = "Default: each set's peers, and bellows.")
  List<String> engines = new ArrayList<>();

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
      description = "One that has the peers. Default: ${DEFAULT-VALUE}.")
  String python = "python3";

  @Option(
      names = "--jvm-option",
      paramLabel = "OPTION",
      description = "An option for every engine's JVM; repeatable.")
  List<String> jvmOptions = new ArrayList<>();

  private final Subject subject;

  private LearningCommand(Subject subject) {
    this.subject = subject;
  }

  static CommandLine of(Subject subject) {
    LearningCommand options = new LearningCommand(subject);
    CommandLine command = new CommandLine(options);
    command
        .getCommandSpec()
        .usageMessage()
        .description(
            "Time " + subject.title + " on all cores.",
            "Sets: " + options.allSets() + ". Engines: " + options.allEngines() + ".");
    return command;
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (passes < 1 || !(scale > 0 && scale <= 4)) {
      throw new IllegalArgumentException(
          "--passes must be at least 1, and --scale above 0 and at most 4.");
    } else if (!allSets().containsAll(sets) || !allEngines().containsAll(engines)) {
      throw new IllegalArgumentException(
          "--sets takes " + allSets() + ", and --engines " + allEngines() + ".");
    }
    List<Subject.Case> cases =
        subject.cases.stream()
            .filter(data -> sets.isEmpty() ? data.isGenerated() : sets.contains(data.name()))
            .toList();
    new LearningBenchmark(Project.current(), subject, scale, passes, jvmOptions, python)
        .run(cases, engines, System.out);
    return 0;
  }

  private List<String> allSets() {
    return subject.cases.stream().map(Subject.Case::name).toList();
  }

  private List<String> allEngines() {
    return Stream.concat(
            subject.cases.stream()
                .flatMap(data -> Arrays.stream(data.peers().split(",")))
                .distinct(),
            Stream.of(LearningBenchmark.BELLOWS))
        .toList();
  }
}
