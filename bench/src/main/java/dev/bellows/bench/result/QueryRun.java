package dev.bellows.bench.result;

import dev.bellows.bench.suite.Query;
import org.jspecify.annotations.Nullable;

/**
 * What an engine's JVM reports after each query.
 *
 * @param pass counts from 1, the cold pass
 * @param execution null if the query failed, with {@code error}
 * @param peakBytes the process's peak resident memory so far, or 0 where the system does not tell
 */
public record QueryRun(
    Query query, int pass, @Nullable Execution execution, @Nullable String error, long peakBytes) {
  public long gpuRows() {
    return execution == null ? 0 : execution.plan().gpuRows();
  }
}
