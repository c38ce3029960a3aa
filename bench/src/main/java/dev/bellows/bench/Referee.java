package dev.bellows.bench;

import dev.bellows.bench.result.Answer;
import dev.bellows.bench.result.Comparison;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.FinalPlan;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.result.StoredAnswers;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Decides whether a query's time counts: the right answer, from the engine that it claims. */
record Referee(StoredAnswers answers) {
  List<String> problems(Engine engine, QueryRun run) throws IOException {
    Execution execution = run.execution();
    if (execution == null) {
      return List.of("failed: " + run.error());
    }
    List<String> problems = new ArrayList<>();
    Optional<Answer> expected = answers.read(run.query());
    if (expected.isEmpty()) {
      problems.add("there is no answer from stock Spark to check against");
    } else {
      (engine == Engine.DUCKDB ? Comparison.APPROXIMATE : Comparison.EXACT)
          .difference(expected.get(), execution.answer(), run.query().sortColumns())
          .ifPresent(difference -> problems.add("wrong answer: " + difference));
    }
    List<String> stock = stockOperators(engine, execution.plan());
    // Comet may leave some operators to Spark, but Spark reading the files means it is not native.
    if (run.query().suite().isStandard()
        && (engine.isBellows() ? !stock.isEmpty() : stock.contains("Scan parquet"))) {
      problems.add("the final plan holds stock operators: " + String.join(", ", stock));
    }
    return problems;
  }

  /** What an accelerator left to Spark. */
  static List<String> stockOperators(Engine engine, FinalPlan plan) {
    return switch (engine) {
      case SPARK, DUCKDB -> List.of();
      case COMET, COMET_HASH -> plan.stockOperators("Comet");
      case BELLOWS, CPU, AUTO, GPU -> plan.stockOperators("Bellows");
    };
  }
}
