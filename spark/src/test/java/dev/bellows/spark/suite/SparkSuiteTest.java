package dev.bellows.spark.suite;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.Paragraph;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * The scripts of Spark's own SQL tests, with their views in Parquet. {@code
 * -Dbellows.scripts=REGEX} picks some. suite-exclusions.sql lists what is left out, and why.
 */
@Tag("long")
@UsesSharedSpark
class SparkSuiteTest {
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("bellows.scripts", ""));

  @Test
  void givesSparksResults() throws IOException {
    List<Pattern> exclusions =
        Paragraph.read("suite-exclusions.sql").stream()
            .flatMap(reason -> reason.body().lines())
            .map(line -> Pattern.compile("(?is)" + line))
            .toList();
    SharedSpark.get();
    AtomicInteger excluded = new AtomicInteger();
    List<Script> scripts =
        Script.all().stream().filter(script -> CHOSEN.matcher(script.name()).find()).toList();
    List<ScriptRun> runs =
        InParallel.map(scripts, script -> runSafely(script, exclusions, excluded));
    int accelerated = runs.stream().mapToInt(run -> run.accelerated).sum();
    System.out.printf(
        "%d scripts: %d queries ran, %d of them with Bellows in their plan; %d were left out%n",
        runs.size(), runs.stream().mapToInt(run -> run.queries).sum(), accelerated, excluded.get());
    assertThat(runs.stream().flatMap(run -> run.differences.stream())).isEmpty();
    assertThat(accelerated).isPositive();
  }

  /** Scripts that name their own databases may name the same ones. */
  private static ScriptRun runSafely(
      Script script, List<Pattern> exclusions, AtomicInteger excluded) {
    if (script.statements().stream()
        .noneMatch(text -> text.matches("(?is)CREATE (SCHEMA|DATABASE|NAMESPACE).*"))) {
      return run(script, exclusions, excluded);
    }
    synchronized (SparkSuiteTest.class) {
      return run(script, exclusions, excluded);
    }
  }

  private static ScriptRun run(Script script, List<Pattern> exclusions, AtomicInteger excluded) {
    ScriptRun run =
        new ScriptRun(
            script,
            query ->
                exclusions.stream()
                        .anyMatch(pattern -> pattern.matcher(script.name() + ": " + query).find())
                    && excluded.incrementAndGet() > 0);
    run.differences.forEach(
        difference -> System.out.println("DIFFERS " + script.name() + ": " + difference));
    return run;
  }
}
