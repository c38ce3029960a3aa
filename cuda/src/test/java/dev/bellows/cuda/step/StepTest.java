package dev.bellows.cuda.step;

import static dev.bellows.kernel.expression.Expressions.constant;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.TestCard;
import dev.bellows.cuda.translate.TranslatorTest;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression;
import dev.bellows.kernel.expression.Expression.Input;
import dev.bellows.kernel.function.Integers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Tag("gpu")
class StepTest {
  private static final Input FIRST = new Input(0, Type.INT64);

  @ParameterizedTest
  @MethodSource("dev.bellows.cuda.step.Plans#all")
  void agreesWithTheReference(StepPlan plan) {
    for (int rows : new int[] {0, 1, 2, 31, 32, 33, 257, 20_001}) {
      assertAgrees(TestCard.device(), plan, Plans.table(rows, rows));
    }
    assertThat(TestCard.device().bytesInUse()).isZero();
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
    Batch result =
        Steps.run(TestCard.device(), Plans.PROJECTION, Plans.table(100, 1)).orElseThrow();
    assertThat(result.columns[Plans.CODED.ordinal()].dictionary).isNotNull();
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
    assertThat(run(new StepPlan(List.of(), List.of(sine), null), Columns.of(Type.INT64, 1), 1))
        .isEmpty();
  }

  /** Each round leaves a little more, so that the shortage moves through the step's allocations. */
  @ParameterizedTest
  @MethodSource("shortOfMemory")
  void runningOutOfMemoryLeaksNothing(StepPlan plan) {
    int size = 4 << 20;
    CudaDevice device = TestCard.withMemory(size);
    Batch table = Plans.table(3000, 1);
    int shortages = 0;
    while (!fitsBeside(size - (shortages + 1) * (32L << 10), device, plan, table)) {
      assertThat(device.bytesInUse()).isZero();
      shortages++;
    }
    assertThat(shortages).isGreaterThan(10);
    assertThat(device.failure()).isEmpty();
  }

  static List<StepPlan> shortOfMemory() {
    return List.of(Plans.PROJECTION, Plans.TWO_STRING_KEYS);
  }

  @Test
  void tasksShareTheDevice() {
    CudaDevice device = TestCard.device();
    List<CompletableFuture<Void>> tasks =
        IntStream.range(0, 4)
            .mapToObj(
                seed ->
                    CompletableFuture.runAsync(
                        () -> assertAgrees(device, Plans.TWO_STRING_KEYS, Plans.table(3000, seed)),
                        work -> new Thread(work).start()))
            .toList();
    tasks.forEach(CompletableFuture::join);
  }

  private static boolean fitsBeside(long hoard, CudaDevice device, StepPlan plan, Batch table) {
    try {
      return device.runJob(
          0,
          Steps.PATIENCE,
          rival -> {
            rival.allocate(hoard);
            assertAgrees(device, plan, table);
            return true;
          });
    } catch (Declined e) {
      assertThat(e.reason()).isEqualTo(Reason.MEMORY);
      return false;
    }
  }

  /** Groups may come in any order. */
  private static void assertAgrees(CudaDevice device, StepPlan plan, Batch input) {
    List<List<Object>> actual =
        new ArrayList<>(Reference.rows(Steps.run(device, plan, input).orElseThrow()));
    List<List<Object>> expected = new ArrayList<>(Reference.run(plan, input));
    if (plan.grouping() != null) {
      actual.sort(Comparator.comparing(Object::toString));
      expected.sort(Comparator.comparing(Object::toString));
    }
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
    return Steps.run(TestCard.device(), plan, new Batch(new Column[] {column}, rows));
  }
}
