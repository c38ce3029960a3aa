package dev.bellows.cli;

import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.TextTable;
import dev.bellows.bench.result.Comparison;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** A first look: a few queries in one session, with Bellows switched off and on. */
@Command(
    name = "demo",
    description = "Run a few TPC-H queries with Bellows off and on, by default at scale 0.5.")
final class DemoCommand implements Callable<Integer> {
  private static final double DEFAULT_SCALE = 0.5;
  private static final String ENABLED = "spark.bellows.enabled";
  private static final List<Query> QUERIES = Stream.of(1, 3, 6, 9, 18).map(Query::tpch).toList();

  @Mixin DataOptions dataOptions = new DataOptions();

  private record Trial(Query query, Execution off, Execution on) {
    Optional<String> difference() {
      return Comparison.EXACT
          .difference(off.answer(), on.answer(), query.sortColumns())
          .map(difference -> query.name() + " differs from Spark's answer: " + difference);
    }
  }

  @Override
  public Integer call() throws IOException {
    DataOptions.Choice choice = dataOptions.choose(Suite.TPCH, DEFAULT_SCALE);
    System.err.println("Starting Spark");
    EmbeddedSpark.generate(choice.data(), choice.scale());
    try (SparkSession spark = EmbeddedSpark.withBellows(Map.of())) {
      choice.data().createViews(spark);
      List<Trial> warmUp = round(spark, "Warming up");
      List<Trial> timed = round(spark, "Timing");
      System.out.printf("%nTPC-H at scale %s, second runs%n", TableFolder.format(choice.scale()));
      table(timed).print(System.out);
      List<String> differences =
          Stream.concat(warmUp.stream(), timed.stream())
              .flatMap(trial -> trial.difference().stream())
              .toList();
      System.out.println(
          differences.isEmpty() ? "The answers agree." : String.join("\n", differences));
      return differences.isEmpty() ? 0 : 1;
    }
  }

  private static List<Trial> round(SparkSession spark, String activity) {
    return QUERIES.stream().map(query -> trial(spark, query, activity)).toList();
  }

  private static Trial trial(SparkSession spark, Query query, String activity) {
    System.err.printf("%s %s, with Bellows off and on%n", activity, query.name());
    return new Trial(query, run(spark, query, false), run(spark, query, true));
  }

  private static Execution run(SparkSession spark, Query query, boolean enabled) {
    spark.conf().set(ENABLED, enabled);
    return Execution.on(spark, query, plan -> {});
  }

  private static TextTable table(List<Trial> trials) {
    TextTable table = new TextTable(column -> column > 0);
    table.add(List.of("query", "Spark", "Bellows", "speedup"));
    trials.forEach(trial -> table.add(row(trial.query().name(), List.of(trial))));
    table.add(row("total", trials));
    return table;
  }

  private static List<String> row(String label, List<Trial> trials) {
    double off = trials.stream().mapToDouble(trial -> trial.off().seconds()).sum();
    double on = trials.stream().mapToDouble(trial -> trial.on().seconds()).sum();
    return List.of(
        label,
        String.format(Locale.ROOT, "%.2f s", off),
        String.format(Locale.ROOT, "%.2f s", on),
        String.format(Locale.ROOT, "%.1fx", off / on));
  }
}
