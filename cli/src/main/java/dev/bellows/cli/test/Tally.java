package dev.bellows.cli.test;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** How a run of tests went. */
public final class Tally {
  private final List<String> failures = new ArrayList<>();
  private final Map<String, Integer> skippedByReason = new TreeMap<>();
  private int passed;

  public synchronized void pass() {
    passed++;
  }

  public synchronized void fail(String test) {
    failures.add(test);
  }

  public synchronized void skip(String reason) {
    skippedByReason.merge(reason, 1, Integer::sum);
  }

  /** A run in which no test passed has shown nothing. */
  public synchronized boolean isSuccess() {
    return failures.isEmpty() && passed > 0;
  }

  /** The last line has the totals, and then the ending. */
  public synchronized void print(PrintStream out, String ending) {
    skippedByReason.forEach((reason, tests) -> out.printf("Skipped %d: %s%n", tests, reason));
    failures.forEach(test -> out.println("Failed: " + test));
    if (passed == 0 && failures.isEmpty()) {
      out.println("No test ran.");
    }
    int skipped = skippedByReason.values().stream().mapToInt(Integer::intValue).sum();
    out.printf("%d passed, %d failed, %d skipped%s%n", passed, failures.size(), skipped, ending);
  }
}
