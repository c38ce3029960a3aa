package dev.bellows.spark.report;

import dev.bellows.spark.Settings;
import dev.bellows.spark.row.Layout;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.plans.logical.CollectMetrics;
import org.apache.spark.sql.catalyst.plans.logical.Command;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.V2WriteCommand;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.execution.CommandExecutionMode;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.command.DataWritingCommand;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The modes {@code explain} and {@code verify}. Each tries a query in sessions of its own, just
 * before the query runs.
 */
public final class Trials {
  private static final Logger LOG = LoggerFactory.getLogger(Trials.class);
  private static final Map<QueryExecution, String> FINDINGS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private static final Set<SparkSession> SESSIONS =
      Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

  private Trials() {}

  /** May be called for any part of the plan, and many times. */
  public static void beforeExecution(SparkPlan part) {
    Settings.Mode mode = Settings.mode(part.conf());
    String id =
        mode == Settings.Mode.ACCELERATE
            ? null
            : part.sparkContext().getLocalProperty(SQLExecution.EXECUTION_ID_KEY());
    QueryExecution execution =
        id == null ? null : SQLExecution.getQueryExecution(Long.parseLong(id));
    if (execution == null || FINDINGS.putIfAbsent(execution, "") != null) {
      return;
    }
    readOnlyPart(execution.analyzed())
        .ifPresent(
            query -> {
              String finding = attempt(mode, execution.sparkSession(), query);
              FINDINGS.put(execution, finding);
              LOG.warn("Bellows, query {}: {}", id, finding);
            });
  }

  static boolean isTrial(QueryExecution execution) {
    return SESSIONS.contains(execution.sparkSession());
  }

  /** Empty if there was no trial. */
  static String findingOf(QueryExecution execution) {
    return FINDINGS.getOrDefault(execution, "");
  }

  private static Optional<LogicalPlan> readOnlyPart(LogicalPlan plan) {
    LogicalPlan query =
        plan instanceof DataWritingCommand write
            ? write.query()
            : plan instanceof V2WriteCommand write ? write.query() : plan;
    return query.isStreaming() || query.exists(Command.class::isInstance)
        ? Optional.empty()
        : Optional.of(query);
  }

  /** A trial never fails the query. */
  private static String attempt(Settings.Mode mode, SparkSession session, LogicalPlan query) {
    try {
      return mode == Settings.Mode.EXPLAIN ? explain(session, query) : verify(session, query);
    } catch (Exception failure) {
      return "the trial failed: " + failure;
    }
  }

  private static String explain(SparkSession session, LogicalPlan query) {
    SparkSession trial = copyOf(session, true);
    // An adaptive plan is converted only as it runs.
    trial.conf().set(SQLConf.ADAPTIVE_EXECUTION_ENABLED().key(), false);
    Coverage coverage =
        Coverage.of(
            trial.sessionState().executePlan(query, CommandExecutionMode.SKIP()).executedPlan());
    return "would accelerate "
        + coverage.share()
        + coverage.reasons().stream()
            .distinct()
            .map(reason -> "\n  " + reason)
            .collect(Collectors.joining());
  }

  private static String verify(SparkSession session, LogicalPlan query) {
    if (!query.deterministic()) {
      return "not verified, as it is not deterministic";
    } else if (query.exists(CollectMetrics.class::isInstance) || !Layout.canCarry(query.schema())) {
      return "not verified, as it is observed or gives objects";
    }
    try (Answer stock = Answer.of(copyOf(session, false), query);
        Answer ours = Answer.of(copyOf(session, true), query)) {
      return ours.comparedWith(stock);
    }
  }

  private static SparkSession copyOf(SparkSession session, boolean accelerates) {
    SparkSession copy = session.cloneSession();
    SESSIONS.add(copy);
    copy.conf().set(Settings.MODE, "accelerate");
    copy.conf().set(Settings.ENABLED, accelerates);
    return copy;
  }
}
