package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.Paragraph;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Compares each query under cases/ with stock Spark. {@code -Dbellows.cases=REGEX} picks some by
 * file and title. A query is a {@link Paragraph}, with these directives:
 *
 * <pre>
 * set: key = value         a setting for both engines
 * vary: key = a | b        Bellows runs once with each value
 * plan: Node Node          nodes of the final plan; no other twin of ours may be Spark's
 * shows: text              text in the final plan
 * counts: metric           a metric that must be above zero
 * ordered:                 the rows' order is defined
 * fails: CONDITION         the error that both must raise
 * </pre>
 */
@UsesSharedSpark
public class SqlCasesTest {
  private static final Pattern CHOSEN = Pattern.compile(System.getProperty("bellows.cases", ""));

  @TestFactory
  Stream<DynamicTest> givesSparksResult() {
    return Stream.of(
            "joins",
            "join-filters",
            "aggregates",
            "evaluation",
            "order",
            "plans",
            "windows",
            "functions",
            "nested")
        .flatMap(this::casesOf)
        .filter(test -> CHOSEN.matcher(test.getDisplayName()).find());
  }

  protected boolean mustCount(String metric) {
    return true;
  }

  /** Any further demand on a plan that gave rows. */
  protected void inspect(FinalPlan plan) {}

  private Stream<DynamicTest> casesOf(String file) {
    return Paragraph.read("cases/" + file + ".sql").stream()
        .flatMap(paragraph -> paragraph.expand().stream())
        .map(query -> dynamicTest(file + ": " + query.title(), () -> check(query)));
  }

  private void check(Paragraph query) {
    Map<String, String> common = new HashMap<>();
    query.choices("set").forEach(setting -> common.put(setting.name(), setting.values().get(0)));
    Outcome stock = SharedSpark.with(SharedSpark.STOCK, () -> Outcome.of(query.body(), common));
    for (Map<String, String> settings : Paragraph.Choice.variants(common, query.choices("vary"))) {
      try {
        check(query, Outcome.of(query.body(), settings), stock);
      } catch (AssertionError e) {
        throw new AssertionError(query.title() + ", with " + settings, e);
      }
    }
  }

  private void check(Paragraph query, Outcome ours, Outcome stock) {
    if (!query.words("fails").isEmpty()) {
      ours.assertSameError(stock, query.words("fails").get(0));
      assertThat(ours.plan().names()).contains("BellowsScan");
      return;
    }
    ours.assertSameRows(stock, !query.arguments("ordered").isEmpty());
    assertThat(query.words("plan")).as("the plan directive").isNotEmpty();
    ours.plan().assertHas(query.words("plan"));
    inspect(ours.plan());
    for (String text : query.arguments("shows")) {
      assertThat(ours.plan().root().toString()).contains(text);
    }
    for (String metric : query.words("counts").stream().filter(this::mustCount).toList()) {
      assertThat(ours.plan().metric(metric)).as("%s in %s", metric, ours.plan()).isPositive();
    }
  }
}
