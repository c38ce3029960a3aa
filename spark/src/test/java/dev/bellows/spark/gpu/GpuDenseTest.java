package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.TestCard;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import dev.bellows.kernel.device.Reason;
import dev.bellows.learn.als.HalfStep;
import dev.bellows.learn.als.Ratings;
import dev.bellows.learn.check.DenseCheck;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.kmeans.Centres;
import dev.bellows.learn.kmeans.Closest;
import dev.bellows.learn.kmeans.LloydStep;
import dev.bellows.learn.linear.Covariance;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.LogisticLoss;
import dev.bellows.learn.linear.Pile;
import dev.bellows.learn.neighbors.Points;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Without Spark, so that it runs wherever the device tests do. */
@Tag("gpu")
class GpuDenseTest {
  private static final int BLOCKS = 3;
  private static final int ROWS = 400;
  private static final int WIDTH = 11;

  private final Set<Object> places = new HashSet<>();

  @Test
  void aSoundCardPassesTheCheck() {
    assertThat(DenseCheck.trusts(TestCard.device())).isTrue();
  }

  @ParameterizedTest
  @ValueSource(ints = {BLOCKS * ROWS, 550})
  void givesTheCpusSumsWholeOrInParts(int mostRows) {
    assertSame(new Policy(TestCard.device(), true, null, new Threshold(mostRows, false)));
    assertThat(places).containsOnly("device");
    assertThat(TestCard.device().bytesInUse()).isZero();
  }

  @Test
  void aSmallPartitionStaysOnTheCpu() {
    assertSame(new Policy(TestCard.device(), false, new Threshold(BLOCKS * ROWS + 1, false), null));
    assertThat(places).containsOnly(Reason.SMALL);
  }

  @Test
  void aSmallCardTakesThemInParts() {
    try (CudaDevice small = TestCard.withMemory(900_000)) {
      assertSame(new Policy(small, true, null, null));
      assertThat(places).contains("device");
    }
  }

  private void assertSame(Policy policy) {
    Offloader device =
        new Offloader(
            () -> Optional.of(policy),
            (reason, rows) -> places.add(reason == null ? "device" : reason));
    assertThat(sums(device)).containsExactly(sums(Offloader.NONE), within(1e-8));
    for (boolean implicit : new boolean[] {false, true}) {
      assertThat(factors(device, implicit))
          .containsExactly(factors(Offloader.NONE, implicit), within(1e-4f));
    }
  }

  private static double[] sums(Offloader offloader) {
    List<Instances> blocks = IntStream.range(0, BLOCKS).mapToObj(GpuDenseTest::block).toList();
    Points rows = blocks.get(0).points();
    LloydStep step = new LloydStep(new Centres(rows.range(0, 10)), 0, new double[0]);
    List<Centres> draws = List.of(step.centres(), new Centres(rows.range(5, 30)));
    Covariance covariance = new Covariance(WIDTH + 1);
    double[] centres = new double[10 * (WIDTH + 1)];
    double[] cost = {0};
    List<LogisticLoss> losses = List.of(loss(1), loss(9));
    List<double[]> all = new ArrayList<>(losses.stream().map(LogisticLoss::newSums).toList());
    for (Pile pile :
        new Pile.Source(BLOCKS * ROWS, offloader, device -> true).pile(blocks.iterator())) {
      step.addSums(pile, centres);
      cost[0] += step.cost(pile);
      covariance.add(pile);
      IntStream.range(0, losses.size()).forEach(i -> losses.get(i).add(pile, all.get(i)));
      Closest.of(pile, draws)
          .forEach(
              own ->
                  all.addAll(
                      List.of(own.costs, Arrays.stream(own.nearest).asDoubleStream().toArray())));
    }
    all.addAll(
        List.of(
            centres,
            cost,
            covariance.means,
            covariance.matrix(),
            new double[] {covariance.correction()}));
    return all.stream().flatMapToDouble(Arrays::stream).toArray();
  }

  private static LogisticLoss loss(int sets) {
    SplittableRandom random = new SplittableRandom(sets);
    return new LogisticLoss(
        random.doubles((long) sets * WIDTH, -1, 1).toArray(), random.doubles(sets).toArray());
  }

  /** With many ties, and a second block that has no weight. */
  private static Instances block(int number) {
    SplittableRandom random = new SplittableRandom(number);
    return new Instances(
        WIDTH,
        random.ints(ROWS * WIDTH, -1, 3).asDoubleStream().toArray(),
        new int[0],
        new int[0],
        random.ints(ROWS, 0, 2).asDoubleStream().toArray(),
        random.doubles(ROWS).map(weight -> number == 1 ? 0 : weight).toArray());
  }

  private static float[] factors(Offloader offloader, boolean implicit) {
    SplittableRandom random = new SplittableRandom(1);
    int[] triples =
        IntStream.range(0, 3 * 3000)
            .map(
                at ->
                    at % 3 == 0
                        ? random.nextInt(600)
                        : at % 3 == 1
                            ? random.nextInt(40)
                            : Float.floatToIntBits(random.nextInt(-1, 5)))
            .toArray();
    Ratings ratings = Ratings.of(List.of(triples), 2);
    HalfStep step = new HalfStep(5, 0.1, implicit, 3);
    float[] partners = new float[5 * ratings.partnerIds().length];
    IntStream.range(0, partners.length).forEach(at -> partners[at] = random.nextFloat(-1, 1));
    return step.solve(ratings, partners, step.squares(partners), offloader, device -> true);
  }
}
