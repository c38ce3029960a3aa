package dev.bellows.cuda.step;

import static dev.bellows.kernel.device.Reduction.Kind.COUNT_NULLS;
import static dev.bellows.kernel.device.Reduction.Kind.COUNT_ROWS;
import static dev.bellows.kernel.device.Reduction.Kind.MAXIMUM;
import static dev.bellows.kernel.device.Reduction.Kind.MINIMUM;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_DECIMAL;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_DECIMAL_TOTALS;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_EXACT;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_FLOATING;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_WRAPPING;
import static dev.bellows.kernel.expression.Expressions.choose;
import static dev.bellows.kernel.expression.Expressions.coalesce;
import static dev.bellows.kernel.expression.Expressions.constant;
import static dev.bellows.kernel.expression.Expressions.isNull;
import static dev.bellows.kernel.expression.Expressions.or;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expression.Null;
import dev.bellows.kernel.expression.Expression.Text;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.function.Search;
import dev.bellows.kernel.function.Strings;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;

/** A table with a column of each kind, and plans that between them use every kernel. */
final class Plans {
  static final Input SMALL = new Input(0, Type.INT32);
  static final Input LONG = new Input(1, Type.INT64);
  static final Input DOUBLE = new Input(2, Type.FLOAT64);
  static final Input QUARTERS = new Input(3, Type.FLOAT32);
  static final Input WIDE = new Input(4, Type.WIDE_DECIMAL);
  static final Input FLAT = new Input(5, Type.BYTES);
  static final Input CODED = new Input(6, Type.BYTES);
  static final Input PRICE = new Input(7, Type.INT64);

  static final Input UNIQUELY_CODED = new Input(8, Type.BYTES);

  static final StepPlan PROJECTION =
      new StepPlan(
          List.of(less(constant(-4), SMALL), or(isNull(FLAT), less(PRICE, constant(500_000)))),
          List.of(
              SMALL,
              LONG,
              DOUBLE,
              QUARTERS,
              WIDE,
              FLAT,
              CODED,
              call(Floats.class, "multiply", Type.FLOAT64, DOUBLE, QUARTERS),
              coalesce(LONG, constant(7)),
              choose(less(SMALL, constant(0)), text("négatif"), text("")),
              new Null(Type.BYTES)),
          null);

  static final StepPlan TWO_STRING_KEYS = grouped(List.of(FLAT, CODED), true);

  private Plans() {}

  static Stream<Named<StepPlan>> all() {
    Expression contains = call(Search.class, "contains", Type.INT32, CODED, text("b"));
    return Stream.of(
        Named.of("projection", PROJECTION),
        Named.of(
            "strings",
            new StepPlan(List.of(contains), List.of(CODED, prefix(CODED), prefix(FLAT)), null)),
        Named.of("no columns", new StepPlan(List.of(), List.of(), null)),
        Named.of("no keys", grouped(List.of(), true)),
        Named.of("no keys, and no floating sum", grouped(List.of(), false)),
        Named.of("dictionary keys", grouped(List.of(UNIQUELY_CODED, UNIQUELY_CODED), false)),
        Named.of("flat keys, and no floating sum", grouped(List.of(FLAT, CODED), false)),
        Named.of("two string keys", TWO_STRING_KEYS),
        Named.of("many groups", grouped(List.of(PRICE, LONG), true)),
        Named.of(
            "distinct",
            new StepPlan(
                List.of(), List.of(WIDE, QUARTERS, prefix(FLAT)), new Grouping(3, List.of()))),
        Named.of(
            "count alone",
            new StepPlan(
                List.of(),
                List.of(),
                new Grouping(0, List.of(new Reduction(COUNT_ROWS, 0, Type.INT64, 0))))));
  }

  static Batch table(int rows, long seed) {
    Random random = new Random(seed);
    Column[] columns = {
      Columns.random(Type.INT32, rows, random, () -> random.nextInt(11) - 5),
      Columns.random(Type.INT64, rows, random, () -> Columns.pick(random, Columns.LONGS)),
      Columns.random(Type.FLOAT64, rows, random, () -> Columns.pick(random, Columns.DOUBLES)),
      Columns.random(Type.FLOAT32, rows, random, () -> (random.nextInt(9) - 4) / 4.0),
      Columns.random(Type.WIDE_DECIMAL, rows, random, () -> wide(random)),
      Columns.random(Type.BYTES, rows, random, () -> Columns.pick(random, Columns.STRINGS)),
      Columns.randomIds(rows, random, 2),
      Columns.random(Type.INT64, rows, random, () -> random.nextInt(1_000_000)),
      Columns.randomIds(rows, random, 1)
    };
    return new Batch(columns, rows);
  }

  static Expression call(Class<?> owner, String name, Type type, Expression... arguments) {
    return Expressions.call(RowFunction.of(owner, name), type, arguments);
  }

  static Expression less(Expression left, Expression right) {
    return call(Comparisons.class, "less", Type.INT32, left, right);
  }

  /** Values that differ in either word alone, and whose low words carry. */
  private static BigInteger wide(Random random) {
    BigInteger high =
        BigInteger.valueOf(random.nextInt(3) - 1L).shiftLeft(64 + random.nextInt(2) * 30);
    return high.add(BigInteger.valueOf(Columns.pick(random, List.of(0L, 5L, -1L, Long.MIN_VALUE))));
  }

  private static StepPlan grouped(List<Expression> keys, boolean sumsFloats) {
    List<Expression> outputs = new ArrayList<>(keys);
    List<Reduction> reductions = new ArrayList<>();
    Expression product = call(Integers.class, "multiplyExact", Type.WIDE_DECIMAL, PRICE, SMALL);
    record Use(Reduction.Kind kind, Expression input, Type type) {}
    for (Use use :
        List.of(
            new Use(COUNT_ROWS, SMALL, Type.INT64),
            new Use(COUNT_NULLS, CODED, Type.INT64),
            new Use(SUM_WRAPPING, LONG, Type.INT64),
            new Use(SUM_EXACT, SMALL, Type.INT64),
            new Use(
                sumsFloats ? SUM_FLOATING : MINIMUM,
                QUARTERS,
                sumsFloats ? Type.FLOAT64 : Type.FLOAT32),
            new Use(SUM_DECIMAL, product, Type.WIDE_DECIMAL),
            new Use(SUM_DECIMAL, LONG, Type.WIDE_DECIMAL),
            new Use(SUM_DECIMAL, WIDE, Type.WIDE_DECIMAL),
            new Use(SUM_DECIMAL_TOTALS, WIDE, Type.WIDE_DECIMAL),
            new Use(MINIMUM, LONG, Type.INT64),
            new Use(MAXIMUM, WIDE, Type.WIDE_DECIMAL),
            new Use(MINIMUM, DOUBLE, Type.FLOAT64),
            new Use(MAXIMUM, DOUBLE, Type.FLOAT64),
            new Use(MINIMUM, FLAT, Type.BYTES),
            new Use(MAXIMUM, CODED, Type.BYTES))) {
      reductions.add(new Reduction(use.kind(), outputs.size(), use.type(), 38));
      outputs.add(use.input());
    }
    List<Expression> conditions = List.of(or(isNull(SMALL), less(SMALL, constant(4))));
    return new StepPlan(conditions, outputs, new Grouping(keys.size(), reductions));
  }

  private static Expression prefix(Input text) {
    return call(Strings.class, "substring", Type.BYTES, text, constant(1), constant(2));
  }

  private static Expression text(String text) {
    return new Text(text.getBytes(UTF_8));
  }
}
