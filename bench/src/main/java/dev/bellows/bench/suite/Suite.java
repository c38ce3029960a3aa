package dev.bellows.bench.suite;

import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A benchmark's tables and queries. */
public enum Suite {
  TPCH("TPC-H", 1, 0.01),
  TPCDS("TPC-DS", 1, 0.01),
  TPCDS_BY_DATE("TPC-DS, partitioned by date", 1, 0.01),
  /** Scale 1 has ten million events. */
  ETL("Clickstream jobs", 0.5, 0.001),
  FEATURES("Operators and functions", 1, 0.001);

  private static final Set<Integer> TPCDS_IN_TWO_PARTS = Set.of(14, 23, 24, 39);

  public final String title;
  public final double defaultScale;

  /** Below this a generator's tables no longer fit each other. */
  public final double smallestScale;

  Suite(String title, double defaultScale, double smallestScale) {
    this.title = title;
    this.defaultScale = defaultScale;
    this.smallestScale = smallestScale;
  }

  public List<Query> queries() {
    Stream<String> names =
        switch (this) {
          case TPCH -> IntStream.rangeClosed(1, 22).mapToObj(number -> "Q" + number);
          case TPCDS, TPCDS_BY_DATE ->
              IntStream.rangeClosed(1, 99)
                  .boxed()
                  .flatMap(
                      number ->
                          (TPCDS_IN_TWO_PARTS.contains(number)
                                  ? Stream.of("a", "b")
                                  : Stream.of(""))
                              .map(part -> "Q" + number + part));
          case ETL, FEATURES -> Texts.paragraphs(toString()).keySet().stream();
        };
    return names.map(name -> new Query(this, name)).toList();
  }

  /** By its name in any case, or by its number. */
  public Query query(String name) {
    return queries().stream()
        .filter(
            query ->
                query.name().equalsIgnoreCase(name) || query.name().equalsIgnoreCase("Q" + name))
        .findFirst()
        .orElseThrow(
            () ->
                new IllegalArgumentException(
                    "'%s' is not one of %s"
                        .formatted(name, queries().stream().map(Query::name).toList())));
  }

  /** Whether Bellows must leave none of its operators to Spark. */
  public boolean isStandard() {
    return this != ETL && this != FEATURES;
  }

  /**
   * The public queries have the wording of Spark's own test suite, from whose jar the build takes
   * them.
   */
  String textOf(String name) {
    return isStandard()
        ? Texts.read((this == TPCH ? "tpch/" : "tpcds/") + name.toLowerCase(Locale.ROOT))
        : Objects.requireNonNull(Texts.paragraphs(toString()).get(name));
  }

  List<Table> tables() {
    return switch (this) {
      case TPCH -> TpchGenerator.tables();
      case TPCDS, TPCDS_BY_DATE -> TpcdsGenerator.tables(this == TPCDS_BY_DATE);
      case ETL, FEATURES -> Clickstream.tables();
    };
  }

  /** Its name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
