package dev.bellows.learn.data;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.learn.team.ExactSum;
import dev.bellows.learn.team.Team;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ArithmeticTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void exponentialsHaveAFloatsPrecision() {
    Stretch stretch = new Stretch(Stretch.SIZE);
    double[] inputs = random.doubles(Stretch.SIZE, -87, 88).map(value -> (float) value).toArray();
    IntStream.range(0, inputs.length).forEach(i -> stretch.values[i] = (float) inputs[i]);
    stretch.exp(inputs.length);
    for (int i = 0; i < inputs.length; i++) {
      assertThat(stretch.values[i] / Math.exp(inputs[i])).isCloseTo(1, within(2e-7));
      assertThat(Exponentials.exp(inputs[i]) / Math.exp(inputs[i])).isCloseTo(1, within(1e-8));
      assertThat(Exponentials.log(Math.exp(inputs[i]))).isCloseTo(inputs[i], within(1e-8));
    }
    stretch.log(inputs.length, Float.MIN_NORMAL);
    for (int i = 0; i < inputs.length; i++) {
      assertThat((double) stretch.values[i])
          .isCloseTo(inputs[i], within(3e-7 * Math.max(1, Math.abs(inputs[i]))));
    }
  }

  @Test
  void largeValuesThatCancelLeaveTheSmallOnes() {
    ExactSum sum = new ExactSum();
    for (float value : new float[] {1e30f, 3, -1e30f, Float.MIN_VALUE, -0.5f, -Float.MIN_VALUE}) {
      sum.add(value);
    }
    assertThat(sum.total(Team.alone())).isEqualTo(2.5);
  }

  @Test
  void ranksOrderAsFloatsDo() {
    for (int i = 0; i < 1000; i++) {
      float one = Features.clean(Float.intBitsToFloat(random.nextInt() & ~(1 << 24)), Float.NaN);
      float other = (float) random.nextGaussian();
      assertThat(Integer.compare(Features.rank(one), Features.rank(other)))
          .isEqualTo(Float.compare(one, other));
      assertThat(Features.ofRank(Features.rank(one))).isEqualTo(one);
    }
  }
}
