package dev.bellows.bench.suite;

import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One timed job. Its last statement gives its answer, and {@code $output} is a folder for it to
 * write.
 */
public record Query(Suite suite, String name) {
  private static final Pattern ORDER_BY = Pattern.compile("order by\\s+(.*)", Pattern.DOTALL);

  public static Query tpch(int number) {
    return Suite.TPCH.query(String.valueOf(number));
  }

  public String text() {
    return suite.textOf(name);
  }

  public List<String> statements() {
    return suite.isStandard() ? List.of(text()) : List.of(text().split(";\\R"));
  }

  /**
   * The keys whose order is checked. Only TPC-H always sorts last of all, and by plain output
   * names.
   */
  public List<String> sortColumns() {
    Matcher orderBy = ORDER_BY.matcher(text());
    if (suite != Suite.TPCH || !orderBy.find()) {
      return List.of();
    }
    return Arrays.stream(orderBy.group(1).split(","))
        .map(key -> key.strip().split("\\s", 2)[0])
        .toList();
  }
}
