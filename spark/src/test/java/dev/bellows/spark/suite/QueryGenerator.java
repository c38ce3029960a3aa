package dev.bellows.spark.suite;

import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.Paragraph;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Random queries whose results Spark defines in full, each over one draw of the table {@code
 * samples}.
 */
final class QueryGenerator {
  private static final Pattern HOLE = Pattern.compile("<(\\w+)>");

  /** For each kind of text, its forms. A paragraph's {@code leaves} end the recursion. */
  private static final Map<String, Paragraph> GRAMMAR =
      Paragraph.read("grammar.sql").stream()
          .collect(Collectors.toMap(Paragraph::title, kind -> kind));

  static final int DRAWS = 30;

  private final Random random;

  QueryGenerator(long seed) {
    random = new Random(new SplittableRandom(seed).nextLong());
  }

  String query() {
    return expand("query", 4).replace("FROM sample", "FROM sample" + random.nextInt(DRAWS));
  }

  Map<String, String> settings() {
    return Map.of(
        "spark.sql.ansi.enabled",
        String.valueOf(random.nextInt(4) == 0),
        "spark.sql.adaptive.enabled",
        String.valueOf(random.nextBoolean()),
        "spark.sql.autoBroadcastJoinThreshold",
        pick(List.of("-1", "10m")),
        "spark.sql.session.timeZone",
        pick(List.of("UTC", "America/New_York", "Asia/Kolkata")),
        Settings.JOIN_FILTER_MIN_SCAN,
        "0");
  }

  private String expand(String kind, int depth) {
    Paragraph forms = GRAMMAR.get(kind);
    List<String> leaves = forms.arguments("leaves");
    boolean stops = !leaves.isEmpty() && (depth <= 0 || random.nextInt(4) == 0);
    String form =
        pick(stops ? List.of(leaves.get(0).split(" \\| ")) : forms.body().lines().toList());
    return HOLE.matcher(form)
        .replaceAll(hole -> Matcher.quoteReplacement(expand(hole.group(1), depth - 1)));
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
