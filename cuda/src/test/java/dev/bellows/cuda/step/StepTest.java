package dev.bellows.cuda.step;

import static dev.bellows.kernel.expression.Expressions.constant;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bellows.cuda.StandIn;
import dev.bellows.cuda.driver.Arena;
import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.translate.TranslatorTest;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Device.Step;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.function.Integers;
import dev.bellows.kernel.function.Strings;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StepTest {
  private static final String ALL_PLANS = "dev.bellows.cuda.step.Plans#all";
  private static final Input FIRST = new Input(0, Type.INT64);

  @ParameterizedTest
  @MethodSource(ALL_PLANS)
  void agreesWithTheReferenceRowForRow(StepPlan plan) {
    try (Step step = prepare(plan)) {
      for (int rows : new int[] {0, 1, 2, 31, 32, 33, 257, 20_001, 0}) {
        assertAgrees(step, plan, Plans.table(rows, rows));
      }
      assertAgrees(step, plan, Plans.table(500, 1).head(100));
    }
  }

  @ParameterizedTest
  @MethodSource(ALL_PLANS)
  void compilesWithTheRealNvrtc(StepPlan plan) {
    RealCompiler.assertCompiles(plan);
  }

  @Test
  void takesABatchLargerThanItsStagingBuffer() {
    long[] values = new Random(1).longs(1_500_001).toArray();
    Column column = Column.ofNumbers(Type.INT64, values, null);
    Batch result = run(below(0), column, values.length).orElseThrow();
    assertThat(result.columns[0].values)
        .isEqualTo(Arrays.stream(values).filter(v -> v < 0).toArray());
    assertThat(result.columns[0].nulls).isNull();
  }

  @Test
  void plansOfOneShapeKeepTheirOwnConstants() {
    Column column = Columns.of(Type.INT64, 1, 2, 3);
    assertThat(run(below(2), column, 3).orElseThrow().rows).isEqualTo(1);
    assertThat(run(below(3), column, 3).orElseThrow().rows).isEqualTo(2);
  }

  @Test
  void aColumnThatIsPassedOnKeepsItsDictionary() {
    Batch table = Plans.table(100, 1);
    try (Step step = prepare(Plans.PROJECTION)) {
      int coded = Plans.CODED.ordinal();
      assertThat(step.run(table).orElseThrow().columns[coded].dictionary)
          .isSameAs(table.columns[coded].dictionary);
    }
  }

  @Test
  void givesTheBatchBackOnlyForAnUnfinishedRowThatIsReached() {
    Expression quotient = Plans.call(Integers.class, "divide", Type.INT64, constant(6), FIRST);
    Expression positive = Plans.less(constant(0), FIRST);
    Expression small = Plans.less(quotient, constant(5));
    Column column = Columns.of(Type.INT64, 2, 0, 1);
    assertThat(run(new StepPlan(List.of(), List.of(quotient), null), column, 3)).isEmpty();
    assertThat(run(new StepPlan(List.of(small, positive), List.of(), null), column, 3)).isEmpty();
    StepPlan guarded = new StepPlan(List.of(positive, small), List.of(quotient), null);
    assertThat(run(guarded, column, 3).orElseThrow().columns[0].values).containsExactly(3);
  }

  @Test
  void givesTheBatchBackForArithmeticOnAWideValue() {
    Input wide = new Input(0, Type.WIDE_DECIMAL);
    Expression next = Plans.call(Integers.class, "addExact", wide.type(), wide, constant(1));
    StepPlan plan = new StepPlan(List.of(), List.of(next), null);
    Column column = Columns.of(wide.type(), -8, BigInteger.ONE.shiftLeft(64));
    assertThat(run(plan, column, 1).orElseThrow().columns[0].values).containsExactly(-7);
    assertThat(run(plan, column, 2)).isEmpty();
  }

  @Test
  void declinesAFunctionOutsideTheSubset() {
    Expression sine = Plans.call(TranslatorTest.Outside.class, "transcends", Type.FLOAT64, FIRST);
    assertThat(StandIn.device().prepare(new StepPlan(List.of(), List.of(sine), null))).isEmpty();
  }

  /** Each round frees a little more, so that the shortage moves through the step's allocations. */
  @ParameterizedTest
  @MethodSource("shortOfMemory")
  void outOfMemoryGivesTheBatchBackAndLeaksNothing(StepPlan plan) {
    int size = 1 << 20;
    Card card = StandIn.newCard(Map.of("BELLOWS_STAND_IN_MEMORY", Integer.toString(size)));
    Batch table = Plans.table(200, 1);
    Optional<Batch> result = Optional.empty();
    int free = 0;
    try (Step step = new CudaDevice(card, StandIn.compiler()).prepare(plan).orElseThrow();
        WorkQueue rival = new WorkQueue(card)) {
      for (; result.isEmpty(); free += 1000) {
        try (Arena hoard = rival.newArena()) {
          hoard.allocate(size - free);
          result = step.run(table);
          assertThat(card.freeBytes()).isEqualTo(free);
        }
      }
    }
    assertThat(free).isGreaterThan(10_000);
    assertThat(Reference.rows(result.orElseThrow())).isEqualTo(Reference.run(plan, table));
  }

  static List<StepPlan> shortOfMemory() {
    return List.of(Plans.PROJECTION, Plans.TWO_STRING_KEYS);
  }

  @Test
  void aFaultIsThrownAndNotMistakenForOutOfMemory() {
    Device device = new CudaDevice(StandIn.newCard(Map.of()), StandIn.compiler());
    Input text = new Input(0, Type.BYTES);
    Expression length = Plans.call(Strings.class, "characterCount", Type.INT32, text);
    Step step = device.prepare(new StepPlan(List.of(), List.of(length), null)).orElseThrow();
    Column outOfRange = Column.ofSlices(new byte[8], new long[] {Slices.of(-4096, 4104)}, null);
    assertThatThrownBy(() -> step.run(new Batch(new Column[] {outOfRange}, 1)))
        .isInstanceOf(CudaException.Fatal.class);
    step.close();
  }

  @Test
  void tasksShareTheDeviceAndMayChangeThreads() {
    List<CompletableFuture<Void>> tasks =
        IntStream.range(0, 4)
            .mapToObj(seed -> startTask(prepare(Plans.TWO_STRING_KEYS), seed))
            .toList();
    tasks.forEach(CompletableFuture::join);
  }

  private static CompletableFuture<Void> startTask(Step step, int seed) {
    Runnable task =
        () -> {
          try (step) {
            assertAgrees(step, Plans.TWO_STRING_KEYS, Plans.table(3000, seed));
          }
        };
    return CompletableFuture.runAsync(task, work -> new Thread(work).start());
  }

  private static void assertAgrees(Step step, StepPlan plan, Batch input) {
    List<List<Object>> actual = Reference.rows(step.run(input).orElseThrow());
    List<List<Object>> expected = Reference.run(plan, input);
    assertThat(actual.size()).isEqualTo(expected.size());
    for (int row = 0; row < expected.size(); row++) {
      assertThat(actual.get(row))
          .as("row %d, from %d", row, input.rows)
          .isEqualTo(expected.get(row));
    }
  }

  private static StepPlan below(long bound) {
    return new StepPlan(List.of(Plans.less(FIRST, constant(bound))), List.of(FIRST), null);
  }

  private static Optional<Batch> run(StepPlan plan, Column column, int rows) {
    try (Step step = prepare(plan)) {
      return step.run(new Batch(new Column[] {column}, rows));
    }
  }

  private static Step prepare(StepPlan plan) {
    return StandIn.device().prepare(plan).orElseThrow();
  }
}
