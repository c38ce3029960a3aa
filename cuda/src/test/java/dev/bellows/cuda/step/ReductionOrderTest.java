package dev.bellows.cuda.step;

import static dev.bellows.kernel.device.Reduction.Kind.MAXIMUM;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_DECIMAL;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_EXACT;
import static dev.bellows.kernel.device.Reduction.Kind.SUM_FLOATING;
import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.TestCard;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.StepPlan;
import dev.bellows.kernel.expression.Expression.Input;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Threads merge in any order, so a batch whose result depends on the order goes back. */
@Tag("gpu")
class ReductionOrderTest {
  @Test
  void anExactSumGoesBackIfARunningTotalMayOverflow() {
    Reduction sum = new Reduction(SUM_EXACT, 0, Type.INT64, 0);
    assertThat(reduce(sum, Long.MAX_VALUE)).contains(BigInteger.valueOf(Long.MAX_VALUE));
    assertThat(reduce(sum, -1L << 62, -1L << 62)).contains(BigInteger.valueOf(Long.MIN_VALUE));
    assertThat(reduce(sum, 1L << 62, 1L << 62)).isEmpty();
    assertThat(reduce(sum, Long.MAX_VALUE, 1, -5)).isEmpty();
  }

  @Test
  void aDecimalSumGoesBackIfARunningTotalMayHaveTooManyDigits() {
    Reduction threeDigits = new Reduction(SUM_DECIMAL, 0, Type.INT64, 3);
    assertThat(reduce(threeDigits, 255, 255)).contains(BigInteger.valueOf(510));
    assertThat(reduce(threeDigits, 500, 500, -500)).isEmpty();
    assertThat(reduce(threeDigits, -500, -500)).isEmpty();

    Reduction widest = new Reduction(SUM_DECIMAL, 0, Type.WIDE_DECIMAL, 38);
    BigInteger large = BigInteger.TEN.pow(37);
    assertThat(reduce(widest, large, large)).contains(large.shiftLeft(1));
    BigInteger wraps = BigInteger.ONE.shiftLeft(126);
    assertThat(reduce(widest, wraps, wraps, wraps, wraps)).isEmpty();
  }

  @Test
  void aFloatingSumRoundsAsIfAddedInOrder() {
    Reduction sum = new Reduction(SUM_FLOATING, 0, Type.FLOAT64, 0);
    assertThat(reduce(sum, 0.1)).contains(0.1);
    assertThat(reduce(sum, 0x1p51, 1.0)).contains(0x1p51 + 1);
    assertThat(reduce(sum, Double.MIN_VALUE, Double.MIN_VALUE)).contains(2 * Double.MIN_VALUE);
    assertThat(reduce(sum, -0.0, -0.0)).contains(0.0);
    assertThat(reduce(sum, 1.0, POSITIVE_INFINITY)).contains(POSITIVE_INFINITY);
    assertThat(reduce(sum, NEGATIVE_INFINITY, POSITIVE_INFINITY)).contains(Double.NaN);
    assertThat(reduce(sum, 0x1p53, 1.0, 1.0)).contains(0x1p53);
    assertThat(reduce(sum, 0x1p1023, 0x1p1023, -0x1p1023)).contains(POSITIVE_INFINITY);
    List<Double> many = new Random(1).doubles(5000, -1e9, 1e9).boxed().toList();
    assertThat(reduce(sum, many.toArray())).contains(many.stream().reduce(0.0, Double::sum));
  }

  @Test
  void ofEqualValuesTheFirstStays() {
    Object[] zeros = new Object[10_000];
    Arrays.fill(zeros, 0.0);
    zeros[0] = -0.0;
    assertThat(reduce(new Reduction(MAXIMUM, 0, Type.FLOAT64, 0), zeros)).contains(-0.0);
  }

  private static Optional<Object> reduce(Reduction reduction, Object... values) {
    Batch input = new Batch(new Column[] {Columns.of(reduction.type(), values)}, values.length);
    return Steps.run(TestCard.device(), plan(reduction, reduction.type()), input)
        .map(result -> Reference.rows(result).get(0).get(0));
  }

  private static StepPlan plan(Reduction reduction, Type input) {
    return new StepPlan(
        List.of(), List.of(new Input(0, input)), new Grouping(0, List.of(reduction)));
  }
}
