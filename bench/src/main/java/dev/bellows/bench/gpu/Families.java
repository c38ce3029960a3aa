package dev.bellows.bench.gpu;

import static dev.bellows.kernel.expression.Expressions.constant;

import dev.bellows.bench.gpu.Lineitem.Field;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Integers;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/** What the kernel benchmark runs. */
record Families(Device device, Lineitem lineitem) {
  private static final List<Field> Q1 = List.copyOf(EnumSet.range(Field.SHIP_DATE, Field.STATUS));
  private static final List<Field> Q6 = List.copyOf(EnumSet.range(Field.SHIP_DATE, Field.PRICE));
  private static final List<Field> KEYED = List.of(Field.PART, Field.PRICE);
  private static final int[] FIRST = {0};
  private static final int PARTITIONS = 200;

  /** The share of the rows that a join hashes. */
  private static final int HASHED_SHARE = 60;

  List<Family> all() {
    return List.of(
        aggregating("TPC-H Q1: filter, four sums, few groups", Q1, queryOne()),
        aggregating("TPC-H Q6: filter and sum", Q6, querySix()),
        aggregating("Aggregate, two million groups", KEYED, manyGroups()),
        computing(
            "Filter",
            new StepPlan(List.of(less(input(Field.DISCOUNT), constant(5))), inputs(Q6), null)),
        computing(
            "Project",
            new StepPlan(
                List.of(),
                List.of(
                    product(
                        product(input(Field.PRICE), input(Field.DISCOUNT)),
                        product(input(Field.QUANTITY), input(Field.SHIP_DATE)))),
                null)),
        over("Join: build and probe", KEYED, Families::join),
        over(
            "Sort",
            KEYED,
            (work, table) -> work.sort(table, List.of(new SortKey(0, false, true)), table.rows())),
        over(
            "Partition, and download",
            KEYED,
            (work, table) ->
                work.encodeBlocks(table, KEYED.size(), FIRST, PARTITIONS, bytes -> true)),
        over(
            "To Spark's rows, and download",
            KEYED,
            (work, table) ->
                work.encodeRows(table, List.of(FieldLayout.LONG, FieldLayout.LONG), bytes -> true)),
        new Family("Upload, and decode Parquet pages", this::decoding));
  }

  private Family.Trial decoding(Work work) {
    List<List<Chunk>> chunks = lineitem.encode(Q1);
    return new Family.Trial(
        lineitem.decode(work, Q1, chunks), () -> lineitem.decode(work, Q1, chunks));
  }

  private static void join(Work work, Table table) {
    Work.Index index = work.index(table.head(table.rows() / HASHED_SHARE), FIRST);
    Table pairs = work.match(index, table.select(FIRST), false);
    work.gather(table, pairs.select(0), false);
    work.gather(index.rows(), pairs.select(1), false);
  }

  private Family aggregating(String name, List<Field> fields, StepPlan plan) {
    Device.Step step = device.prepare(plan);
    return over(name, fields, (work, table) -> work.aggregate(table, step, true));
  }

  private Family computing(String name, StepPlan plan) {
    Device.Step step = device.prepare(plan);
    return over(name, Q6, (work, table) -> work.compute(table, step));
  }

  private Family over(String name, List<Field> fields, BiConsumer<Work, Table> run) {
    return new Family(
        name,
        work -> {
          Table table = lineitem.load(work, fields);
          return new Family.Trial(table, () -> run.accept(work, table));
        });
  }

  /** Its averages share these sums and the count. */
  private static StepPlan queryOne() {
    Expression discounted =
        product(
            input(Field.PRICE),
            call(Integers.class, "subtractExact", constant(100), input(Field.DISCOUNT)));
    Expression charged =
        product(discounted, call(Integers.class, "addExact", constant(100), input(Field.TAX)));
    return summing(
        List.of(less(input(Field.SHIP_DATE), constant(10_472))),
        inputs(List.of(Field.RETURN_FLAG, Field.STATUS)),
        List.of(
            input(Field.QUANTITY), input(Field.PRICE), discounted, charged, input(Field.DISCOUNT)));
  }

  private static StepPlan querySix() {
    List<Expression> conditions =
        List.of(
            less(constant(8765), input(Field.SHIP_DATE)),
            less(input(Field.SHIP_DATE), constant(9131)),
            less(constant(4), input(Field.DISCOUNT)),
            less(input(Field.DISCOUNT), constant(8)),
            less(input(Field.QUANTITY), constant(2400)));
    return summing(
        conditions, List.of(), List.of(product(input(Field.PRICE), input(Field.DISCOUNT))));
  }

  private static StepPlan manyGroups() {
    return summing(List.of(), List.of(new Input(0, Type.INT64)), List.of(new Input(1, Type.INT64)));
  }

  private static StepPlan summing(
      List<Expression> conditions, List<Expression> keys, List<Expression> addends) {
    List<Reduction> reductions =
        new ArrayList<>(List.of(new Reduction(Reduction.Kind.COUNT_ROWS, 0, Type.INT64, 0)));
    for (int i = 0; i < addends.size(); i++) {
      reductions.add(
          new Reduction(Reduction.Kind.SUM_DECIMAL, keys.size() + i, Type.WIDE_DECIMAL, 38));
    }
    List<Expression> outputs = Stream.concat(keys.stream(), addends.stream()).toList();
    return new StepPlan(conditions, outputs, new Grouping(keys.size(), reductions));
  }

  /** In a table of the first fields, in their order. */
  private static Expression input(Field field) {
    return new Input(Q1.indexOf(field), field.type());
  }

  private static List<Expression> inputs(List<Field> fields) {
    return fields.stream().map(Families::input).toList();
  }

  private static Expression less(Expression left, Expression right) {
    return call(Comparisons.class, "less", left, right);
  }

  private static Expression product(Expression left, Expression right) {
    return call(Integers.class, "multiplyExact", left, right);
  }

  private static Expression call(Class<?> owner, String name, Expression... arguments) {
    return Expressions.call(RowFunction.of(owner, name), Type.INT64, arguments);
  }
}
