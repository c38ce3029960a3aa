package dev.bellows.spark.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** {@code -Dbellows.seeds=FROM-TO} runs other queries than the first few. */
@UsesSharedSpark
public class RandomQueriesTest {
  private static final Pattern OVERFLOW =
      Pattern.compile("ARITHMETIC_OVERFLOW|NUMERIC_VALUE_OUT_OF_RANGE.*");

  private final AtomicInteger accelerated = new AtomicInteger();
  private final ThreadLocal<SparkSession> sessions =
      ThreadLocal.withInitial(RandomQueriesTest::newSession);

  @Test
  void giveSparksResults() {
    String[] range = System.getProperty("bellows.seeds", "0-" + defaultCount()).split("-", 2);
    Tables.writeThoseIn("samples");

    List<String> differences =
        InParallel.map(
                IntStream.range(Integer.parseInt(range[0]), Integer.parseInt(range[1]))
                    .boxed()
                    .toList(),
                this::differenceOf)
            .stream()
            .flatMap(Optional::stream)
            .toList();
    assertThat(differences).isEmpty();
    System.out.printf("%d of the random queries were accelerated%n", accelerated.get());
    assertThat(accelerated)
        .hasValueGreaterThan((Integer.parseInt(range[1]) - Integer.parseInt(range[0])) / 2);
  }

  protected int defaultCount() {
    return 80;
  }

  protected boolean isAccelerated(FinalPlan plan) {
    return plan.names().contains("BellowsScan");
  }

  private Optional<String> differenceOf(int seed) {
    QueryGenerator generator = new QueryGenerator(seed);
    String query = generator.query();
    Map<String, String> settings = generator.settings();
    SparkSession session = sessions.get();
    session.conf().set(Settings.ENABLED, true);
    settings.forEach(session.conf()::set);
    Outcome ours = ScriptRun.outcomeIfPlanned(session, query);
    if (ours == null) {
      return Optional.empty();
    }
    session.conf().set(Settings.ENABLED, false);
    try {
      Outcome stock = Outcome.of(() -> session.sql(query), Map.of());
      if (!errorsRace(query, ours.condition(), stock.condition())
          && !endsEarly(query, settings, ours, stock)) {
        ours.assertSameResult(stock);
      }
    } catch (AssertionError e) {
      String difference =
          "seed %d, %s: %s: %s %s"
              .formatted(seed, settings, query, e.getMessage(), Objects.toString(e.getCause(), ""))
              .replaceAll("\\s+", " ");
      System.out.println("DIFFERS " + difference);
      return Optional.of(difference);
    }
    if (isAccelerated(ours.plan())) {
      accelerated.incrementAndGet();
    }
    return Optional.empty();
  }

  /** Which error comes first is open between two scans, and between two groups that overflow. */
  private static boolean errorsRace(String query, String ours, String stock) {
    if (ours == null || stock == null) {
      return false;
    }
    return scansTwice(query)
        || (query.contains("GROUP BY")
            && OVERFLOW.matcher(ours).matches()
            && OVERFLOW.matcher(stock).matches());
  }

  /**
   * Adaptive execution ends a join when one side is found empty, which races with the other's
   * error.
   */
  private static boolean endsEarly(
      String query, Map<String, String> settings, Outcome ours, Outcome stock) {
    return scansTwice(query)
        && "true".equals(settings.get("spark.sql.adaptive.enabled"))
        && stock.error() != null
        && ours.error() == null
        && ours.plan().names().contains("EmptyRelation");
  }

  private static boolean scansTwice(String query) {
    return query.indexOf("FROM sample") != query.lastIndexOf("FROM sample");
  }

  private static SparkSession newSession() {
    SparkSession session = SharedSpark.get().newSession();
    StructType schema = session.table("samples").drop("draw").schema();
    String place = session.conf().get("spark.sql.warehouse.dir") + "/samples/draw=";
    for (int draw = 0; draw < QueryGenerator.DRAWS; draw++) {
      session.read().schema(schema).parquet(place + draw).createOrReplaceTempView("sample" + draw);
    }
    return session;
  }
}
