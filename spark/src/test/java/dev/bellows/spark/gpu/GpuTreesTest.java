package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.TestCard;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import dev.bellows.kernel.device.Reason;
import dev.bellows.learn.data.Examples;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.data.Targets;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.Booster;
import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.TreeCheck;
import dev.bellows.learn.trees.grow.Growth;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.ForestJson;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Objective;
import dev.bellows.learn.trees.score.PackedForest;
import dev.bellows.learn.trees.score.Scorer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Without Spark, so that it runs wherever the device tests do. */
@Tag("gpu")
class GpuTreesTest {
  private static final int ROWS = 3000;
  private static final int WIDTH = 40;

  private final Map<Object, Long> counted = new HashMap<>();

  @Test
  void aSoundCardPassesTheCheck() {
    assertThat(TreeCheck.trusts(TestCard.device())).isTrue();
  }

  @ParameterizedTest
  @CsvSource({"256, 0, 1", "256, 700, 1e6", "600, 0, 1"})
  void givesTheCpusModelAndScores(int bins, int mostRows, float outlier) {
    Threshold maximum = mostRows == 0 ? null : new Threshold(mostRows, false);
    assertSame(bins, outlier, new Policy(TestCard.device(), true, null, maximum));
    assertThat(counted).containsOnlyKeys("device");
    assertThat(TestCard.device().bytesInUse()).isZero();
  }

  @Test
  void fewRowsStayOnTheCpu() {
    assertSame(256, 1, new Policy(TestCard.device(), false, new Threshold(ROWS + 1, false), null));
    assertThat(counted).containsOnlyKeys(Reason.SMALL);
  }

  @Test
  void theCpuTakesOverInMidTree() {
    try (CudaDevice small = TestCard.withMemory(900_000)) {
      assertSame(256, 1, new Policy(small, true, null, null));
      assertThat(counted).containsKeys("device", Reason.MEMORY);
    }
  }

  private void assertSame(int bins, float outlier, Policy policy) {
    Examples rows = sample(outlier);
    Growth growth =
        new Growth(
            0.3, 0, 1, 0, 1, 0, 5, 0, false, bins, 1, 0.9, 1, 1, 1, 4, 64, List.of(), List.of(), 0);
    Forest.Schema schema =
        new Forest.Schema(
            WIDTH, List.of(), IntStream.range(0, WIDTH).mapToObj(i -> i == 1 ? "c" : "q").toList());
    Recipe recipe =
        new Recipe(
            Goal.of(Objective.SQUARED_ERROR, 1),
            growth,
            schema,
            0,
            null,
            2,
            0,
            List.of(),
            null,
            null,
            null);
    Offloader device =
        new Offloader(
            () -> Optional.of(policy),
            (reason, count) -> counted.merge(reason == null ? "device" : reason, count, Long::sum));
    Forest onCpu =
        new Booster(Team.alone(), recipe, () -> Offloader.NONE, List.of(rows), List.of())
            .train(card -> true);
    assertThat(
            ForestJson.write(
                new Booster(Team.alone(), recipe, () -> device, List.of(rows), List.of())
                    .train(card -> true)))
        .isEqualTo(ForestJson.write(onCpu));
    PackedForest packed = new PackedForest(onCpu.trees(), WIDTH);
    assertThat(new Scorer(packed, device, card -> true).score(rows.features(), new float[ROWS]))
        .isEqualTo(new Scorer(packed).score(rows.features(), new float[ROWS]));
  }

  private static Examples sample(float outlier) {
    SplittableRandom random = new SplittableRandom(1);
    float[] values = new float[ROWS * WIDTH];
    float[] labels = new float[ROWS];
    for (int at = 0; at < values.length; at++) {
      int feature = at % WIDTH;
      float value =
          feature == 1
              ? random.nextInt(300)
              : feature % 10 == 2 && random.nextInt(9) > 0 ? 0 : random.nextFloat();
      values[at] = feature % 10 == 3 && value < 0.2 ? Float.NaN : value;
      labels[at / WIDTH] += feature == 1 ? value % 2 : feature % 10 == 2 ? 3 * value : value;
    }
    labels[5] *= outlier;
    return new Examples(
        Features.dense(ROWS, WIDTH, values, 0),
        new Targets(random.longs(ROWS).toArray(), labels, new float[0], new float[0], new long[0]));
  }
}
