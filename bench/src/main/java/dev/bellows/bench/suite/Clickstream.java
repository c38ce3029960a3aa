package dev.bellows.bench.suite;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A web shop's events: skewed users, nulls, long and non-ASCII text, JSON and nested columns. */
final class Clickstream {
  private static final long EVENTS = 10_000_000;
  private static final int WIDE_COLUMNS = 300;
  private static final List<String> WIDE_KINDS =
      List.of("pmod(hash(id, #), 1000)", "hash(id, #) / 100", "'v' || pmod(hash(id, #), 50)");

  private Clickstream() {}

  static List<Table> tables() {
    return Texts.paragraphs("clickstream").entrySet().stream()
        .map(
            table ->
                new Table(
                    table.getKey(),
                    (spark, scale) -> spark.sql(filled(table.getValue(), scale)).write()))
        .toList();
  }

  private static String filled(String query, double scale) {
    String columns =
        IntStream.range(0, WIDE_COLUMNS)
            .mapToObj(
                i ->
                    WIDE_KINDS.get(i % WIDE_KINDS.size()).replace("#", String.valueOf(i))
                        + " AS c"
                        + i)
            .collect(Collectors.joining(", "));
    return query
        .replace("$rows", String.valueOf(Math.round(scale * EVENTS)))
        .replace("$files", String.valueOf(2 * (int) Math.ceil(4 * scale)))
        .replace("$columns", columns);
  }
}
