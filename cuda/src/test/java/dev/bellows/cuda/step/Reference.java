package dev.bellows.cuda.step;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Evaluator;
import dev.bellows.kernel.expression.Expression;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * The plainest reading of a plan, for batches with no overflow. A cell is {@link #NULL}, a {@code
 * BigInteger}, a {@code Double}, or a string with a character for each byte.
 */
final class Reference {
  static final Object NULL = Void.TYPE;

  private Reference() {}

  static List<List<Object>> run(StepPlan plan, Batch input) {
    List<Column> conditions = evaluate(plan.conditions(), input);
    List<Column> outputs = evaluate(plan.outputs(), input);
    List<List<Object>> rows =
        IntStream.range(0, input.rows)
            .filter(row -> conditions.stream().allMatch(truth -> truth.values[row] != 0))
            .mapToObj(row -> row(outputs, row))
            .toList();
    Grouping grouping = plan.grouping();
    return grouping == null ? rows : aggregate(grouping, rows);
  }

  static List<List<Object>> rows(Batch batch) {
    List<Column> columns = Arrays.asList(batch.columns);
    return IntStream.range(0, batch.rows).mapToObj(row -> row(columns, row)).toList();
  }

  private static List<Column> evaluate(List<Expression> expressions, Batch input) {
    return expressions.stream()
        .map(expression -> new Evaluator(expression).evaluate(input.columns, input.rows))
        .toList();
  }

  private static List<Object> row(List<Column> columns, int row) {
    return columns.stream().map(column -> cell(column, row)).toList();
  }

  private static Object cell(Column column, int row) {
    if (column.isNull(row)) {
      boolean zeroed = column.values[row] == 0 && column.highWord(row) == 0;
      return zeroed ? NULL : "a null whose words are not zero";
    }
    if (column.type == Type.BYTES) {
      long slice = column.slice(row);
      return new String(column.bytes, Slices.start(slice), Slices.length(slice), ISO_8859_1);
    }
    return column.type.isFloating()
        ? (Object) Double.longBitsToDouble(column.values[row])
        : column.bigInteger(row);
  }

  private static List<List<Object>> aggregate(Grouping grouping, List<List<Object>> rows) {
    Map<List<Object>, List<List<Object>>> groups = new LinkedHashMap<>();
    if (grouping.keyCount() == 0) {
      groups.put(List.of(), new ArrayList<>());
    }
    for (List<Object> row : rows) {
      groups
          .computeIfAbsent(row.subList(0, grouping.keyCount()), key -> new ArrayList<>())
          .add(row);
    }
    List<List<Object>> result = new ArrayList<>();
    groups.forEach(
        (key, members) -> {
          List<Object> row = new ArrayList<>(key);
          grouping.reductions().forEach(reduction -> row.add(reduce(reduction, members)));
          result.add(row);
        });
    return result;
  }

  private static Object reduce(Reduction reduction, List<List<Object>> rows) {
    List<Object> values =
        rows.stream()
            .map(row -> row.isEmpty() ? NULL : row.get(reduction.column()))
            .filter(value -> !value.equals(NULL))
            .toList();
    Comparator<Object> order = Reference::compare;
    return switch (reduction.kind()) {
      case COUNT_ROWS -> BigInteger.valueOf(rows.size());
      case COUNT_NULLS -> BigInteger.valueOf((long) rows.size() - values.size());
      case SUM_WRAPPING -> BigInteger.valueOf(sum(values).longValue());
      case SUM_EXACT, SUM_DECIMAL -> sum(values);
      case SUM_DECIMAL_TOTALS -> values.size() < rows.size() ? NULL : sum(values);
      case SUM_FLOATING -> values.stream().map(Double.class::cast).reduce(0.0, Double::sum);
      case MINIMUM -> values.stream().reduce(BinaryOperator.minBy(order)).orElse(NULL);
      case MAXIMUM -> values.stream().reduce(BinaryOperator.maxBy(order)).orElse(NULL);
    };
  }

  private static BigInteger sum(List<Object> values) {
    return values.stream().map(BigInteger.class::cast).reduce(BigInteger.ZERO, BigInteger::add);
  }

  private static int compare(Object left, Object right) {
    if (left instanceof Double floating) {
      // Adding zero makes the two zeros equal.
      return Double.compare(floating + 0.0, (Double) right + 0.0);
    }
    return left instanceof String text
        ? text.compareTo((String) right)
        : ((BigInteger) left).compareTo((BigInteger) right);
  }
}
