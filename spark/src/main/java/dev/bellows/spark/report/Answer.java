package dev.bellows.spark.report;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.bellows.spark.learn.input.BlockCache;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkThrowable;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.storage.StorageLevel;
import org.jspecify.annotations.Nullable;
import scala.Tuple2;

/** A query's rows, on the executors' disks, or else its error. */
record Answer(@Nullable JavaRDD<Row> rows, String summary) implements AutoCloseable {
  /** Floating sums may be added in any order. */
  private static final double TOLERANCE = 1e-9;

  private static final int SHOWN = 5;

  /** Stands in a row's text for each floating value. */
  private static final String FLOATING = "\u0000";

  static Answer of(SparkSession session, LogicalPlan query) {
    try {
      JavaRDD<Row> rows =
          org.apache.spark.sql.classic.Dataset.ofRows(session, query)
              .javaRDD()
              .persist(StorageLevel.DISK_ONLY());
      return new Answer(
          rows, BlockCache.inSessionOf(session.emptyDataFrame(), rows::count) + " rows");
    } catch (Exception failure) {
      List<Throwable> causes = ExceptionUtils.getThrowableList(failure);
      return new Answer(
          null,
          "the error "
              + causes.stream()
                  .map(cause -> cause instanceof SparkThrowable known ? known.getCondition() : null)
                  .filter(Objects::nonNull)
                  .findFirst()
                  .orElse(causes.get(causes.size() - 1).getClass().getName()));
    }
  }

  String comparedWith(Answer stock) {
    List<String> differences =
        rows == null || stock.rows == null ? List.of() : differences(rows, stock.rows);
    if (summary.equals(stock.summary) && differences.isEmpty()) {
      return "verified: both give " + summary;
    }
    return "DIFFERENT: Bellows gives "
        + summary
        + ", and Spark "
        + stock.summary
        + differences.stream().map(line -> "\n  " + line).collect(Collectors.joining());
  }

  @Override
  public void close() {
    Optional.ofNullable(rows).ifPresent(JavaRDD::unpersist);
  }

  /** Equal rows cancel out. Those that are left are matched by all but their floating values. */
  private static List<String> differences(JavaRDD<Row> ours, JavaRDD<Row> stock) {
    return ours.mapToPair(row -> new Tuple2<>(split(row), 1L))
        .union(stock.mapToPair(row -> new Tuple2<>(split(row), -1L)))
        .reduceByKey(Long::sum)
        .filter(row -> row._2() != 0)
        .mapToPair(row -> new Tuple2<>(row._1()._1(), new Tuple2<>(row._1()._2(), row._2())))
        .groupByKey()
        .flatMap(group -> unmatched(group._1(), group._2()).iterator())
        .take(SHOWN);
  }

  /**
   * Each of the rows has its floating values, and how many more copies of it are ours than Spark's.
   */
  private static List<String> unmatched(String text, Iterable<Tuple2<List<Double>, Long>> rows) {
    List<Double[]> ours = new ArrayList<>();
    List<Double[]> stock = new ArrayList<>();
    rows.forEach(
        row ->
            (row._2() > 0 ? ours : stock)
                .addAll(
                    Collections.nCopies(
                        Math.toIntExact(Math.abs(row._2())), row._1().toArray(Double[]::new))));
    ours.sort(Arrays::compare);
    stock.sort(Arrays::compare);
    for (int i = 0; i < Math.max(ours.size(), stock.size()); i++) {
      if (i >= ours.size() || i >= stock.size() || !areClose(ours.get(i), stock.get(i))) {
        return Stream.concat(
                ours.stream()
                    .skip(i)
                    .limit(1)
                    .map(numbers -> "only Bellows: " + show(text, numbers)),
                stock.stream()
                    .skip(i)
                    .limit(1)
                    .map(numbers -> "only Spark: " + show(text, numbers)))
            .toList();
      }
    }
    return List.of();
  }

  private static boolean areClose(Double[] ones, Double[] others) {
    return IntStream.range(0, ones.length)
        .allMatch(
            i ->
                ones[i].equals(others[i])
                    || Math.abs(ones[i] - others[i]) < TOLERANCE * Math.abs(others[i]));
  }

  private static String show(String text, Double[] numbers) {
    Iterator<Double> next = Arrays.asList(numbers).iterator();
    return Pattern.compile(FLOATING).matcher(text).replaceAll(place -> String.valueOf(next.next()));
  }

  private static Tuple2<String, List<Double>> split(Row row) {
    List<Double> numbers = new ArrayList<>();
    return new Tuple2<>(textOf(row, numbers), numbers);
  }

  private static String textOf(@Nullable Object value, List<Double> numbers) {
    if (value instanceof Double || value instanceof Float) {
      numbers.add(((Number) value).doubleValue());
      return FLOATING;
    } else if (value instanceof Row row) {
      return textOf(row.toSeq(), numbers);
    } else if (value instanceof Tuple2<?, ?> entry) {
      return textOf(entry._1(), numbers) + " -> " + textOf(entry._2(), numbers);
    } else if (value instanceof scala.collection.Iterable<?> parts) {
      StringJoiner text = new StringJoiner(", ", "[", "]");
      parts.foreach(part -> text.add(textOf(part, numbers)));
      return text.toString();
    } else if (value instanceof String text) {
      return new TextNode(text).toString();
    }
    return value instanceof byte[] bytes
        ? HexFormat.of().formatHex(bytes)
        : String.valueOf(value).replace(FLOATING, "");
  }
}
