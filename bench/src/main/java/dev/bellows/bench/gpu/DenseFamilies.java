package dev.bellows.bench.gpu;

import dev.bellows.kernel.device.DenseWork;
import dev.bellows.kernel.device.Distance;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.nio.DoubleBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** The passes of MLlib's estimators, over random rows of 64 features, or as many ratings. */
record DenseFamilies(int rows) {
  static final int SHARE_OF_ROWS = 60;
  private static final int WIDTH = 64;
  private static final int CENTRES = 100;
  private static final int RANK = 32;
  private static final int RATINGS_OF_A_USER = 100;

  List<Family> all() {
    NeighborWork.Cloud centres =
        new NeighborWork.Cloud(
            Distance.SQEUCLIDEAN,
            WIDTH,
            random(CENTRES * WIDTH),
            LongStream.range(0, CENTRES).toArray());
    return List.of(
        over(
            "k-means: a step with " + CENTRES + " centres",
            (work, input) -> work.sumByCentre(input, centres)),
        over(
            "Logistic regression: a gradient",
            (work, input) -> work.logLoss(input, random(WIDTH), new double[1])),
        over("PCA, linear regression: the covariance", (work, input) -> work.scatter(input, WIDTH)),
        new Family("ALS: a half step of rank " + RANK, this::halfStep));
  }

  private Family over(String name, BiConsumer<DenseWork, DenseWork.Rows> pass) {
    return new Family(
        name,
        work -> {
          double[] values = random(rows * WIDTH);
          DenseWork.Rows input =
              new DenseWork.Rows(
                  values,
                  0,
                  rows,
                  WIDTH,
                  List.of(DoubleBuffer.wrap(values)),
                  List.of(DoubleBuffer.allocate(rows)),
                  List.of(DoubleBuffer.wrap(random(rows))));
          return new Family.Trial(
              new Table(List.of(), rows),
              8L * values.length,
              () -> pass.accept(work.dense(), input));
        });
  }

  private Family.Trial halfStep(Work work) {
    int users = Math.max(1, rows / RATINGS_OF_A_USER);
    SplittableRandom random = new SplittableRandom(1);
    float[] values = new float[Math.max(rows, users * RANK)];
    IntStream.range(0, values.length).forEach(at -> values[at] = random.nextFloat());
    DenseWork.Rated ratings =
        new DenseWork.Rated(
            IntStream.rangeClosed(0, users)
                .map(user -> (int) ((long) rows * user / users))
                .toArray(),
            random.ints(rows, 0, users).toArray(),
            values);
    DenseWork.Partners items =
        new DenseWork.Partners(RANK, Arrays.copyOf(values, users * RANK), new double[0], 0.1, 0);
    return new Family.Trial(
        new Table(List.of(), rows), 8L * rows, () -> work.dense().solve(ratings, 0, users, items));
  }

  private static double[] random(int count) {
    return new SplittableRandom(count).doubles(count).toArray();
  }
}
