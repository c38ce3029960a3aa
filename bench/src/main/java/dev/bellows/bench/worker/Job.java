package dev.bellows.bench.worker;

import dev.bellows.bench.result.Errors;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.Json;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** What an engine's JVM is asked to do. It answers on standard output, one line for each query. */
public record Job(String dataFolder, List<Query> queries, int passes) {
  /** Marks a {@link QueryRun} among whatever else the JVM prints. */
  public static final String REPORT_PREFIX = "query-run ";

  interface Runner {
    Execution run(Query query) throws Exception;
  }

  TableFolder data() {
    return new TableFolder(queries.get(0).suite(), Path.of(dataFolder));
  }

  void runWith(Runner runner) throws IOException {
    for (int pass = 1; pass <= passes; pass++) {
      for (Query query : queries) {
        System.err.println("== " + query.name() + ", pass " + pass);
        System.out.println(REPORT_PREFIX + Json.write(attempt(runner, query, pass)));
      }
    }
  }

  @SuppressWarnings("CatchAndPrintStackTrace") // Standard error is the engine's log file.
  private static QueryRun attempt(Runner runner, Query query, int pass) throws IOException {
    try {
      return new QueryRun(query, pass, runner.run(query), null, peakBytes());
    } catch (Exception failure) {
      failure.printStackTrace();
      return new QueryRun(query, pass, null, Errors.describe(failure), peakBytes());
    }
  }

  /** Linux's high-water mark of resident memory, which counts native allocations too. */
  private static long peakBytes() throws IOException {
    Path status = Path.of("/proc/self/status");
    if (!Files.exists(status)) {
      return 0;
    }
    return Files.readAllLines(status).stream()
        .filter(line -> line.startsWith("VmHWM:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) * 1024)
        .sum();
  }
}
