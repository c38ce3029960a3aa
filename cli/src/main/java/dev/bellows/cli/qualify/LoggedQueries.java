package dev.bellows.cli.qualify;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bellows.spark.plan.OperatorRules;
import dev.bellows.spark.report.Coverage;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Gathers an application's queries from its events. A log has no time for an operator, so a stage's
 * is shared evenly among its operators.
 */
public final class LoggedQueries {
  private final String application;
  private final Map<Long, String> descriptions = new HashMap<>();
  private final Map<Long, Long> queryOfStage = new HashMap<>();

  /** By the id of a metric: its operator, and those above it that have no metric of their own. */
  private final Map<Long, List<String>> operators = new HashMap<>();

  private final Map<Long, Query> queries = new HashMap<>();

  /** {@code others} are the operators that would stay Spark's. */
  public record Query(
      String application,
      long id,
      String description,
      double seconds,
      double acceleratedSeconds,
      Set<String> others) {
    Query plus(Query more) {
      Set<String> all = new TreeSet<>(others);
      all.addAll(more.others);
      return new Query(
          application,
          id,
          description,
          seconds + more.seconds,
          acceleratedSeconds + more.acceleratedSeconds,
          all);
    }
  }

  public LoggedQueries(String application) {
    this.application = application;
  }

  public Collection<Query> all() {
    return queries.values();
  }

  public void add(JsonNode event) {
    String kind = event.path("Event").asText();
    if (event.has("sparkPlanInfo")) {
      descriptions.putIfAbsent(
          event.path("executionId").asLong(), event.path("description").asText());
      addPlan(event.path("sparkPlanInfo"), List.of());
    } else if (kind.equals("SparkListenerJobStart")) {
      long query = event.path("Properties").path("spark.sql.execution.id").asLong(-1);
      event.path("Stage IDs").forEach(stage -> queryOfStage.put(stage.asLong(), query));
    } else if (kind.equals("SparkListenerStageCompleted")) {
      addStage(event.path("Stage Info"));
    }
  }

  private void addPlan(JsonNode node, List<String> above) {
    String name = node.path("nodeName").asText().strip();
    List<String> names = new ArrayList<>(above);
    if (Coverage.isOperator(name)) {
      names.add(name);
    }
    boolean anchors = Coverage.isOperator(name) && !node.path("metrics").isEmpty();
    if (anchors) {
      node.path("metrics")
          .forEach(metric -> operators.put(metric.path("accumulatorId").asLong(), names));
    }
    node.path("children").forEach(child -> addPlan(child, anchors ? List.of() : names));
  }

  private void addStage(JsonNode stage) {
    long id = queryOfStage.getOrDefault(stage.path("Stage ID").asLong(), -1L);
    Set<List<String>> groups = Collections.newSetFromMap(new IdentityHashMap<>());
    double seconds = 0;
    for (JsonNode metric : stage.path("Accumulables")) {
      groups.add(operators.getOrDefault(metric.path("ID").asLong(), List.of()));
      seconds +=
          metric.path("Name").asText().equals("internal.metrics.executorRunTime")
              ? metric.path("Value").asDouble() / 1e3
              : 0;
    }
    List<String> names = groups.stream().flatMap(List::stream).toList();
    List<String> others = names.stream().filter(name -> !OperatorRules.hasTwin(name)).toList();
    if (id >= 0 && seconds > 0) {
      double share = (double) (names.size() - others.size()) / Math.max(1, names.size());
      queries.merge(
          id,
          new Query(
              application,
              id,
              descriptions.getOrDefault(id, ""),
              seconds,
              seconds * share,
              new TreeSet<>(others)),
          Query::plus);
    }
  }
}
