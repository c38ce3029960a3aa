package dev.bellows.bench;

import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.suite.Query;
import java.util.List;
import java.util.Objects;

/**
 * One engine's share of a benchmark.
 *
 * @param problems whatever makes its times invalid; empty if all is well
 */
public record EngineResult(Engine engine, List<QueryRun> runs, List<String> problems) {
  /** The time that these queries took together in one pass. NaN if one did not finish. */
  double seconds(List<Query> queries, int pass) {
    return queries.stream().mapToDouble(query -> seconds(query, pass)).sum();
  }

  double gpuRows(List<Query> queries, int pass) {
    return runs.stream()
        .filter(run -> queries.contains(run.query()) && run.pass() == pass)
        .mapToLong(QueryRun::gpuRows)
        .sum();
  }

  int passes() {
    return runs.stream().mapToInt(QueryRun::pass).max().orElse(0);
  }

  long peakBytes() {
    return runs.stream().mapToLong(QueryRun::peakBytes).max().orElse(0);
  }

  private double seconds(Query query, int pass) {
    return runs.stream()
        .filter(run -> run.query().equals(query) && run.pass() == pass)
        .map(QueryRun::execution)
        .filter(Objects::nonNull)
        .mapToDouble(Execution::seconds)
        .findFirst()
        .orElse(Double.NaN);
  }
}
