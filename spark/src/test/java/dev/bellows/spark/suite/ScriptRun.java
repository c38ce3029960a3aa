package dev.bellows.spark.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.sql.types.DataTypes;

/** Runs a script in a session and database of its own, each query with Bellows on and off. */
final class ScriptRun {
  private static final Pattern QUERY =
      Pattern.compile(
          "(?is)(/\\*.*?\\*/\\s*)*(SELECT|WITH|VALUES|TABLE|FROM|\\()(?!.*\\bINSERT\\b).*");
  private static final Pattern TEMPORARY_VIEW =
      Pattern.compile("(?is)CREATE\\s+(?:OR\\s+REPLACE\\s+)?TEMP(?:ORARY)?\\s+VIEW\\s+(\\w+)\\b.*");
  private static final AtomicInteger DATABASES = new AtomicInteger();

  /** The tables that Spark's own runner provides, by the shape of their rows. */
  private static final Map<String, String> TABLES =
      Map.of(
          "testdata", "SELECT int(id) key, string(id) value FROM range(1, 101, 1, 1)",
          "arraydata",
              "SELECT array(int(id), 2, 3) arraycol, array(array(int(id), 2, 3)) nestedarraycol FROM range(1, 3, 1, 1)",
          "mapdata", "SELECT map(int(id), 'a' || id) mapcol FROM range(1, 6, 1, 1)",
          "aggtest", "SELECT int(id * 14) a, float(id * 7.8) b FROM range(0, 4, 1, 1)",
          "onek", wisconsin(1000),
          "tenk1", wisconsin(10_000));

  final List<String> differences = new ArrayList<>();
  int queries;
  int accelerated;
  private final SparkSession session = SharedSpark.get().newSession();

  ScriptRun(Script script, Predicate<String> excluded) {
    String database = "script" + DATABASES.incrementAndGet();
    session.sql("CREATE DATABASE " + database);
    session.sql("USE " + database);
    session.conf().set("spark.sql.session.timeZone", "America/Los_Angeles");
    session.conf().set("spark.sql.shuffle.partitions", 2);
    script.settings().forEach((key, value) -> attempt(() -> session.conf().set(key, value)));
    session
        .udf()
        .register(
            "udf",
            (UDF1<Object, String>) value -> value == null ? null : value.toString(),
            DataTypes.StringType);
    String text = String.join(" ", script.statements()).toLowerCase(Locale.ROOT);
    TABLES.forEach(
        (name, rows) ->
            attempt(
                () ->
                    session.sql(
                        text.contains(name)
                            ? "CREATE TABLE " + name + " USING parquet AS " + rows
                            : "SELECT 1")));
    for (String statement : script.statements()) {
      if (!QUERY.matcher(statement).matches()) {
        attempt(() -> execute(statement));
      } else if (!excluded.test(statement)) {
        compare(statement);
      }
    }
  }

  private static String wisconsin(int rows) {
    return """
        SELECT n unique1, int(id) unique2, n % 2 two, n % 4 four, n % 10 ten, n % 20 twenty, n % 100 hundred, n % 1000 thousand,
          n % 2000 twothousand, n % 5000 fivethous, n tenthous, n % 100 * 2 odd, n % 100 * 2 + 1 even,
          'A' || n stringu1, 'B' || id stringu2, 'C' || id % 4 string4
        FROM (SELECT id, int(id * 7919 % #) n FROM range(0, #, 1, 1))"""
        .replace("#", String.valueOf(rows));
  }

  /** Many of the statements are meant to fail. */
  private static void attempt(Runnable action) {
    var unused = catchThrowable(action::run);
  }

  /** A view of literal rows moves into a file, if Parquet can hold it. */
  private void execute(String statement) {
    session.sql(statement);
    Matcher view = TEMPORARY_VIEW.matcher(statement);
    if (view.matches() && session.table(view.group(1)).inputFiles().length == 0) {
      String place = SharedSpark.newDirectory() + "/rows";
      Dataset<Row> rows = session.table(view.group(1));
      session.conf().set(Settings.ENABLED, false);
      try {
        rows.coalesce(1).write().parquet(place);
      } finally {
        session.conf().set(Settings.ENABLED, true);
      }
      session.read().schema(rows.schema()).parquet(place).createOrReplaceTempView(view.group(1));
    }
  }

  private void compare(String query) {
    queries++;
    try {
      Outcome ours = run(query, true);
      if (ours != null && ours.plan().toString().contains("Bellows")) {
        accelerated++;
        Outcome stock = run(query, false);
        assertThat(stock).as("Spark's plan").isNotNull();
        ours.assertSameResult(stock);
      }
    } catch (AssertionError e) {
      differences.add(
          (query + " => " + e.getMessage() + " " + Objects.toString(e.getCause(), ""))
              .replaceAll("\\s+", " "));
    }
    session.conf().set(Settings.ENABLED, true);
  }

  /** Null if it does not get as far as a plan. */
  private Outcome run(String query, boolean enabled) {
    session.conf().set(Settings.ENABLED, enabled);
    return outcomeIfPlanned(session, query);
  }

  static Outcome outcomeIfPlanned(SparkSession session, String query) {
    List<Dataset<Row>> planned = new ArrayList<>();
    attempt(() -> planned.add(session.sql(query)));
    return planned.isEmpty() || catchThrowable(planned.get(0).queryExecution()::sparkPlan) != null
        ? null
        : Outcome.of(() -> planned.get(0), Map.of());
  }
}
