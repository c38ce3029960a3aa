package dev.bellows.bench;

import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.TableFolder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The conditions that all engines of one benchmark share.
 *
 * @param memoryMebibytes all that an engine may use, on the heap and off it
 * @param sparkSettings for every engine that runs in Spark; they override the benchmark's own
 * @param environment variables that the engines get besides this JVM's
 * @param cores those that each engine's JVM may run on
 */
public record Setup(
    TableFolder data,
    List<Query> queries,
    int passes,
    String master,
    long memoryMebibytes,
    int partitions,
    Map<String, String> sparkSettings,
    List<String> jvmOptions,
    Map<String, String> environment,
    Cores cores) {
  private static final Pattern LOCAL_MASTER =
      Pattern.compile("local(?:\\[(\\d+)\\]|-cluster\\[(\\d+), *(\\d+),.*)?");

  /** These conditions, for running some queries once only. */
  public Setup once(List<Query> some) {
    return new Setup(
        data,
        some,
        1,
        master,
        memoryMebibytes,
        partitions,
        sparkSettings,
        jvmOptions,
        environment,
        cores);
  }

  Path logFolder() {
    return data.folder().resolve("logs");
  }

  boolean localCluster() {
    return master.startsWith("local-cluster");
  }

  /** How many tasks Spark runs at once, and so how many threads DuckDB gets. */
  int threads() {
    Matcher local = LOCAL_MASTER.matcher(master);
    if (!local.matches()) {
      return Runtime.getRuntime().availableProcessors();
    }
    int threads = 1;
    for (int group = 1; group <= local.groupCount(); group++) {
      threads *= local.group(group) == null ? 1 : Integer.parseInt(local.group(group));
    }
    return threads;
  }
}
