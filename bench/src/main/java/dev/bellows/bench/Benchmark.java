package dev.bellows.bench;

import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.result.StoredAnswers;
import dev.bellows.bench.suite.Query;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Runs engines one after the other, each in a fresh JVM, and checks every answer. */
public final class Benchmark {
  private final Project project;
  private final Setup setup;
  private final StoredAnswers answers;
  private final PrintStream progress;

  public Benchmark(Project project, Setup setup, PrintStream progress) {
    this.project = project;
    this.setup = setup;
    this.answers = new StoredAnswers(setup.data());
    this.progress = progress;
  }

  public List<EngineResult> run(Set<Engine> engines) throws IOException, InterruptedException {
    List<Query> unanswered = setup.queries().stream().filter(query -> !answers.has(query)).toList();
    if (!engines.contains(Engine.SPARK) && !unanswered.isEmpty()) {
      progress.println("Asking stock Spark for its answers first; they are kept with the data.");
      run(Engine.SPARK, setup.once(unanswered));
    }
    List<EngineResult> results = new ArrayList<>();
    for (Engine engine : engines.stream().sorted().toList()) {
      results.add(run(engine, setup));
    }
    return results;
  }

  private EngineResult run(Engine engine, Setup conditions)
      throws IOException, InterruptedException {
    Path log = Files.createDirectories(setup.logFolder()).resolve(engine + ".log");
    progress.printf("Starting %s; its log and plans go to %s%n", engine, log);
    ProcessBuilder command = new EngineCommand(project, conditions).of(engine);
    command.environment().putAll(setup.environment());
    List<QueryRun> runs = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    try (EngineProcess process = new EngineProcess(command, log)) {
      for (Optional<QueryRun> run = process.next(); run.isPresent(); run = process.next()) {
        runs.add(run.get());
        problems.addAll(check(engine, run.get()));
      }
      process.failure().map(failure -> engine + ": " + failure).ifPresent(problems::add);
    }
    int planned = conditions.queries().size() * conditions.passes();
    if (runs.size() < planned) {
      problems.add("%s: ran %d of %d queries; see %s".formatted(engine, runs.size(), planned, log));
    }
    if (engine == Engine.GPU && runs.stream().allMatch(run -> run.gpuRows() == 0)) {
      problems.add(engine + ": no rows ran on the GPU; see " + log);
    }
    return new EngineResult(engine, runs, problems);
  }

  private List<String> check(Engine engine, QueryRun run) throws IOException {
    Execution execution = run.execution();
    if (engine == Engine.SPARK && run.pass() == 1 && execution != null) {
      answers.write(run.query(), execution.answer());
    }
    List<String> problems = new Referee(answers).problems(engine, run);
    String label = "%s, pass %d, %s".formatted(engine, run.pass(), run.query().name());
    String outcome = problems.isEmpty() ? "ok" : String.join("; ", problems);
    progress.printf(
        "  %s: %s%s%n", label, execution == null ? "" : summary(engine, execution), outcome);
    return problems.stream().map(problem -> label + ": " + problem).toList();
  }

  private static String summary(Engine engine, Execution execution) {
    String summary = String.format(Locale.ROOT, "%.2f s, ", execution.seconds());
    if (execution.plan().gpuRows() > 0) {
      summary += execution.plan().gpuRows() + " rows on the GPU, ";
    }
    if (!execution.plan().cpuRowsByReason().isEmpty()) {
      summary += execution.plan().cpuRowsByReason() + ", ";
    }
    List<String> stock = Referee.stockOperators(engine, execution.plan());
    return stock.isEmpty() || engine.isBellows()
        ? summary
        : summary + "left " + stock + " to Spark, ";
  }
}
