package dev.bellows.learn.check;

import dev.bellows.kernel.device.Device;
import dev.bellows.learn.als.HalfStep;
import dev.bellows.learn.als.Ratings;
import dev.bellows.learn.device.DeviceCheck;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.kmeans.Centres;
import dev.bellows.learn.kmeans.LloydStep;
import dev.bellows.learn.linear.Covariance;
import dev.bellows.learn.linear.Instances;
import dev.bellows.learn.linear.LogisticLoss;
import dev.bellows.learn.linear.Pile;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Trusts a device with k-means, linear models and ALS once its sums over a small sample are the
 * CPU's, but for rounding.
 */
public final class DenseCheck {
  private static final DeviceCheck<double[]> CHECK =
      new DeviceCheck<>("k-means, linear models and ALS", DenseCheck::outcome, DenseCheck::agree);
  private static final int ROWS = 300;
  private static final int WIDTH = 9;

  /** The CPU sums ALS's products as floats. */
  private static final double TOLERANCE = 1e-4;

  private DenseCheck() {}

  /** Makes the check at the first call for a device. */
  public static boolean trusts(Device device) {
    return CHECK.test(device);
  }

  private static boolean agree(double[] ones, double[] others) {
    return IntStream.range(0, ones.length)
        .allMatch(i -> Math.abs(ones[i] - others[i]) <= TOLERANCE * (1 + Math.abs(others[i])));
  }

  private static double[] outcome(Offloader offloader) {
    SplittableRandom random = new SplittableRandom(1);
    Instances block =
        new Instances(
            WIDTH,
            random.doubles(ROWS * WIDTH, -1, 1).toArray(),
            new int[0],
            new int[0],
            random.ints(ROWS, 0, 2).asDoubleStream().toArray(),
            random.doubles(ROWS).toArray());
    Pile pile =
        new Pile.Source(0, offloader, device -> true)
            .pile(List.of(block).iterator())
            .iterator()
            .next();
    double[] sums = new double[WIDTH * (WIDTH + 1)];
    new LloydStep(new Centres(block.points().range(0, WIDTH)), 0, new double[0])
        .addSums(pile, sums);
    Covariance covariance = new Covariance(WIDTH + 1);
    covariance.add(pile);
    return Stream.of(
            sums,
            covariance.matrix(),
            logLoss(pile, 1, random),
            logLoss(pile, 2, random),
            factors(offloader, false, random),
            factors(offloader, true, random))
        .flatMapToDouble(Arrays::stream)
        .toArray();
  }

  private static double[] logLoss(Pile pile, int sets, SplittableRandom random) {
    LogisticLoss loss =
        new LogisticLoss(
            random.doubles((long) sets * WIDTH).toArray(), random.doubles(sets).toArray());
    double[] sums = loss.newSums();
    loss.add(pile, sums);
    return sums;
  }

  private static double[] factors(Offloader offloader, boolean implicit, SplittableRandom random) {
    Ratings ratings =
        Ratings.of(
            List.of(
                IntStream.range(0, 3 * ROWS)
                    .map(
                        at ->
                            at % 3 < 2
                                ? random.nextInt(20)
                                : Float.floatToIntBits(random.nextInt(-1, 4)))
                    .toArray()),
            1);
    float[] partners = new float[ratings.partnerIds().length * WIDTH];
    IntStream.range(0, partners.length).forEach(at -> partners[at] = random.nextFloat(-1, 1));
    HalfStep step = new HalfStep(WIDTH, 0.1, implicit, 2);
    float[] factors =
        step.solve(ratings, partners, step.squares(partners), offloader, device -> true);
    return IntStream.range(0, factors.length).mapToDouble(at -> factors[at]).toArray();
  }
}
