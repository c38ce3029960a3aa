package dev.bellows.bench.tpch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** One of the 22 queries, in the wording of Spark's own test suite. */
public record TpchQuery(int number) {
  public static final int COUNT = 22;
  private static final Pattern ORDER_BY = Pattern.compile("order by\\s+(.*)", Pattern.DOTALL);

  public TpchQuery {
    if (number < 1 || number > COUNT) {
      throw new IllegalArgumentException("TPC-H has queries 1 to " + COUNT + ", not " + number);
    }
  }

  public static List<TpchQuery> all() {
    return IntStream.rangeClosed(1, COUNT).mapToObj(TpchQuery::new).toList();
  }

  public String name() {
    return "Q" + number;
  }

  public String text() {
    try (InputStream text = TpchQuery.class.getResourceAsStream("/tpch/q" + number + ".sql")) {
      return new String(requireNonNull(text, "the queries are not built").readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The sort keys. Every query sorts at most once, last of all, and by plain output names. */
  public List<String> sortColumns() {
    Matcher orderBy = ORDER_BY.matcher(text());
    if (!orderBy.find()) {
      return List.of();
    }
    return Arrays.stream(orderBy.group(1).split(","))
        .map(key -> key.strip().split("\\s", 2)[0])
        .toList();
  }
}
