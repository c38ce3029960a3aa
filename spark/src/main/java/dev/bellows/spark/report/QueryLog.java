package dev.bellows.spark.report;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionEnd;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;

/** Remembers what became of the latest queries. */
final class QueryLog extends SparkListener {
  private static final int KEPT = 200;
  private static final int LONGEST_TEXT = 2000;

  private final Map<Long, String> running = new HashMap<>();
  private final Deque<Entry> entries = new ArrayDeque<>();

  record Entry(long id, String description, double seconds, Coverage coverage, String finding) {}

  /** The latest first. */
  synchronized List<Entry> entries() {
    return List.copyOf(entries);
  }

  @Override
  public synchronized void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      running.put(
          start.executionId(),
          StringUtils.abbreviate(Objects.toString(start.description(), ""), LONGEST_TEXT));
    } else if (event instanceof SparkListenerSQLExecutionEnd end) {
      String description = running.remove(end.executionId());
      if (description != null
          && end.qe() != null
          && end.executionFailure().isEmpty()
          && !Trials.isTrial(end.qe())) {
        add(
            new Entry(
                end.executionId(),
                description,
                end.duration() / 1e9,
                Coverage.of(end.qe().executedPlan()),
                Trials.findingOf(end.qe())));
      }
    }
  }

  private void add(Entry entry) {
    if (entry.coverage.operators() > 0) {
      entries.addFirst(entry);
    }
    if (entries.size() > KEPT) {
      entries.removeLast();
    }
  }
}
