package dev.bellows.spark.gpu;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.engine.aggregate.AggregatePlan;
import dev.bellows.engine.block.BlockDecoder;
import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.join.JoinKind;
import dev.bellows.engine.join.JoinPlan;
import dev.bellows.engine.join.KeyFilter;
import dev.bellows.engine.offload.BlockSink;
import dev.bellows.engine.offload.ComputeStage;
import dev.bellows.engine.offload.KeyFilterStage;
import dev.bellows.engine.offload.Meter;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.ShuffledJoin;
import dev.bellows.engine.offload.SortStage;
import dev.bellows.engine.offload.Stage;
import dev.bellows.engine.sort.ExternalSort;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Block;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.Reduction.Kind;
import dev.bellows.kernel.device.SortKey;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.expression.Expressions;
import dev.bellows.kernel.expression.RowFunction;
import dev.bellows.kernel.function.Comparisons;
import dev.bellows.kernel.function.Floats;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.function.Strings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowSink;
import dev.bellows.spark.row.RowSource;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Runs a small sample through each family of kernels, and compares the results with the CPU's. */
public final class SelfCheck {
  private static final int ROWS = 3000;
  private static final int PARTITIONS = 7;
  private static final List<DataType> DATA_TYPES =
      List.of(
          DataTypes.LongType,
          DataTypes.StringType,
          DataTypes.DoubleType,
          DataTypes.createDecimalType(38, 2));
  private static final List<Type> TYPES = Layout.typesOf(DATA_TYPES);
  private static final int[] ALL = Operators.firstOrdinals(TYPES.size());

  private final TaskScope scope = new UnboundedScope();
  private final Batch sample = sample();
  private final BooleanSupplier metABan;

  /** A way from the sample to some rows. Unless the flag is set, their order is left open. */
  private record Family(String name, boolean ordered, Function<Offload, Operator> run) {}

  private SelfCheck(BooleanSupplier metABan) {
    this.metABan = metABan;
  }

  /** Loads the card's kernels too. Empty if all is well. */
  public static List<String> problems(CudaDevice device) {
    try {
      device.loadLibrary();
      List<String> problems = problems(device, device.card()::hasRefusedAKernel);
      device.rates();
      return problems;
    } catch (RuntimeException e) {
      return List.of(e + (e.getCause() == null ? "" : ": " + e.getCause()));
    }
  }

  /** A family that has a banned kernel is checked as far as it runs. */
  static List<String> problems(Device device, BooleanSupplier metABan) {
    SelfCheck check = new SelfCheck(metABan);
    return check.families().flatMap(family -> check.problemWith(family, device).stream()).toList();
  }

  private Stream<Family> families() {
    return Stream.of(
        new Family("Parquet pages", true, offload -> offload.read(new SamplePages(sample))),
        new Family("filter and project", true, offload -> offload.apply(rows(), projection())),
        new Family(
            "dictionary groups",
            false,
            offload -> offload.apply(offload.read(new SamplePages(sample)), sumByString())),
        new Family("few groups", false, offload -> offload.apply(rows(), aggregate(1))),
        new Family("many groups", false, offload -> offload.apply(rows(), aggregate(0))),
        new Family("join", false, offload -> ShuffledJoin.create(rows(), rows(), join(), offload)),
        new Family("join filter", true, offload -> offload.apply(rows(), keyFilter())),
        new Family("sort", true, offload -> offload.apply(rows(), sort())),
        new Family("partitioning", false, this::partition),
        new Family("rows", true, this::throughRows));
  }

  private Optional<String> problemWith(Family family, Device device) {
    Set<Reason> onCpu = new HashSet<>();
    Meter meter = (reason, rows) -> Optional.ofNullable(reason).ifPresent(onCpu::add);
    Policy policy = new Policy(device, true, null, null);
    List<List<Object>> actual = cells(family.run.apply(Offload.to(policy, family, meter, scope)));
    List<List<Object>> expected =
        cells(family.run.apply(Offload.none(Reason.ABSENT, Meter.NONE, scope)));
    if (metABan.getAsBoolean()) {
      onCpu.remove(Reason.UNSUPPORTED);
    }
    if (!onCpu.isEmpty()) {
      return Optional.of(family.name + " did not run on the card: " + onCpu);
    }
    boolean same =
        family.ordered ? actual.equals(expected) : counted(actual).equals(counted(expected));
    return same ? Optional.empty() : Optional.of(family.name + " gave other results than the CPU");
  }

  private Operator rows() {
    return Operators.of(sample);
  }

  private Stage projection() {
    Expression number = new Input(0, Type.INT64);
    Expression real = new Input(2, Type.FLOAT64);
    Expression text = new Input(1, Type.BYTES);
    Expression test =
        call(Comparisons.class, "less", Type.INT32, number, Expressions.constant(1L << 40));
    Expression square = call(Floats.class, "multiply", Type.FLOAT64, real, real);
    List<Formula> outputs =
        formulas(
            call(Floats.class, "add", Type.FLOAT64, square, real),
            call(Integers.class, "divide", Type.INT64, number, Expressions.constant(-7)),
            call(
                Strings.class,
                "substring",
                Type.BYTES,
                text,
                Expressions.constant(2),
                Expressions.constant(3)));
    return new ComputeStage(ComputeStage.Plan.of(TYPES.size(), formulas(test), outputs), scope);
  }

  private Stage aggregate(int key) {
    List<Reduction> reductions =
        List.of(
            new Reduction(Kind.COUNT_NULLS, 2, Type.INT64, 0),
            new Reduction(Kind.MAXIMUM, 2, Type.BYTES, 0),
            new Reduction(Kind.SUM_FLOATING, 3, Type.FLOAT64, 0),
            new Reduction(Kind.SUM_DECIMAL, 4, Type.WIDE_DECIMAL, 38));
    List<Formula> columns =
        IntStream.concat(IntStream.of(key), IntStream.of(ALL))
            .mapToObj(i -> Formula.column(i, TYPES.get(i)))
            .toList();
    AggregatePlan plan = new AggregatePlan(List.of(TYPES.get(key)), reductions);
    return new ComputeStage(
        new ComputeStage.Plan(
            TYPES.size(), List.of(), columns, plan, false, ComputeStage.Errors.NONE),
        scope);
  }

  private Stage sumByString() {
    AggregatePlan plan =
        new AggregatePlan(
            List.of(Type.BYTES),
            List.of(
                new Reduction(Kind.SUM_WRAPPING, 1, Type.INT64, 0),
                new Reduction(Kind.SUM_DECIMAL, 1, Type.WIDE_DECIMAL, 38)));
    List<Formula> columns = List.of(Formula.column(1, Type.BYTES), Formula.column(0, Type.INT64));
    return new ComputeStage(
        new ComputeStage.Plan(2, List.of(), columns, plan, true, ComputeStage.Errors.NONE), scope);
  }

  private static JoinPlan join() {
    JoinPlan.Side side = new JoinPlan.Side(TYPES, new int[] {0, 1});
    return new JoinPlan(JoinKind.FULL_OUTER, side, side, List.of(), new int[] {0, 3, 5, 6});
  }

  private Stage keyFilter() {
    Batch keys = sample.select(new int[] {3}).head(ROWS / 3);
    KeyFilter filter = KeyFilter.of(() -> Operators.of(keys), Type.WIDE_DECIMAL, keys.rows);
    return new KeyFilterStage(
        List.of(new KeyFilterStage.Test(3, filter)), TYPES.size(), ALL, rows -> {}, scope);
  }

  private Stage sort() {
    return new SortStage(
        TYPES,
        List.of(new SortKey(1, true, false), new SortKey(0, false, true)),
        ExternalSort.NO_LIMIT,
        scope);
  }

  /** Each row's last column is replaced with its partition. */
  private Operator partition(Offload offload) {
    Supplier<@Nullable Block> blocks =
        offload.drain(rows(), new BlockSink(TYPES, ALL, PARTITIONS, scope));
    BlockDecoder decoder = new BlockDecoder(TYPES);
    return () -> {
      Block block = blocks.get();
      if (block == null) {
        return null;
      }
      long[] partition = new long[block.rows()];
      Arrays.fill(partition, block.partition());
      Batch batch = decoder.decode(block.bytes());
      batch.columns[TYPES.size() - 1] = Column.ofNumbers(Type.INT64, partition, null);
      return batch;
    };
  }

  private Operator throughRows(Offload offload) {
    Supplier<@Nullable InternalRow> rows = offload.drain(rows(), new RowSink(DATA_TYPES));
    Operator columns = offload.read(new RowSource(Scala.pulling(rows), DATA_TYPES, ALL, scope));
    return offload.apply(columns, ComputeStage.selecting(TYPES, ALL, scope));
  }

  /** Strings repeat often, and integers sometimes. Both have nulls. */
  private static Batch sample() {
    SplittableRandom random = new SplittableRandom(1);
    BatchBuilder table = new BatchBuilder(TYPES);
    for (int row = 0; row < ROWS; row++) {
      byte[] text =
          "naïve 日本語 "
              .repeat(random.nextInt(2))
              .concat("x".repeat(random.nextInt(6)))
              .getBytes(StandardCharsets.UTF_8);
      if (random.nextInt(10) == 0) {
        table.column(0).appendNull();
        table.column(1).appendNull();
      } else {
        table.column(0).appendWord((random.nextLong(ROWS) - ROWS / 2) << (random.nextInt(2) * 32));
        table.column(1).appendBytes(text, 0, text.length);
      }
      table.column(2).appendWord(Double.doubleToLongBits(random.nextDouble(-1e3, 1e3)));
      table.column(3).appendWide(random.nextLong(-2, 2), random.nextLong());
      table.endRows(1);
    }
    return table.view();
  }

  private static Expression call(Class<?> owner, String name, Type type, Expression... arguments) {
    return Expressions.call(RowFunction.of(owner, name), type, arguments);
  }

  private static List<Formula> formulas(Expression... kernels) {
    List<Integer> inputs = IntStream.of(ALL).boxed().toList();
    return Stream.of(kernels)
        .map(kernel -> new Formula(kernel.type(), inputs, kernel, null, true))
        .toList();
  }

  private static List<List<Object>> cells(Operator batches) {
    List<List<Object>> rows = new ArrayList<>();
    for (Batch batch = batches.next(); batch != null; batch = batches.next()) {
      for (int row = 0; row < batch.rows; row++) {
        List<Object> cells = new ArrayList<>();
        for (Column column : batch.columns) {
          cells.add(cell(column, row));
        }
        rows.add(cells);
      }
    }
    return rows;
  }

  private static Object cell(Column column, int row) {
    if (column.isNull(row)) {
      return Optional.empty();
    }
    long slice = column.slice(row);
    return column.type == Type.BYTES
        ? new String(
            column.bytes, Slices.start(slice), Slices.length(slice), StandardCharsets.ISO_8859_1)
        : column.bigInteger(row);
  }

  private static Map<List<Object>, Long> counted(List<List<Object>> rows) {
    return rows.stream().collect(Collectors.groupingBy(row -> row, Collectors.counting()));
  }
}
