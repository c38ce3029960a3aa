package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.device.DenseWork;
import dev.bellows.kernel.device.NeighborWork.Cloud;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Linear models, k-means and ALS: {@code dense.cu}. Rows and ratings stay on the card between jobs.
 */
record DenseLaunches(Job job) implements DenseWork {
  /** Rows are summed in slices, until there are about so many threads. */
  private static final int THREADS = 1 << 17;

  private static final int LEAST_SLICE = 128;

  @Override
  public long[] nearest(Rows rows, Cloud centres) {
    return job.read(findNearest(rows, buffersOf(rows), centres), 2 * rows.count());
  }

  @Override
  public double[] sumByCentre(Rows rows, Cloud centres) {
    long[] buffers = buffersOf(rows);
    long nearest = findNearest(rows, buffers, centres);
    return sumProducts("sum_by_centre", rows, buffers, centres.count(), rows.width(), nearest);
  }

  @Override
  public double[] logLoss(Rows rows, double[] coefficients, double[] intercepts) {
    long[] buffers = buffersOf(rows);
    int sets = intercepts.length;
    // The losses are summed as if they were one more set's slopes.
    long slopes = job.allocate(8L * (sets + 1) * rows.count());
    job.launch(
        Library.DENSE,
        "find_slopes",
        rows.count(),
        describe(rows, buffers),
        sets,
        upload(coefficients),
        upload(intercepts),
        slopes);
    double[] all = sumProducts("sum_by_slope", rows, buffers, sets + 1, rows.width(), slopes);
    double[] sums = Arrays.copyOf(all, coefficients.length + sets + 1);
    System.arraycopy(all, coefficients.length + rows.width(), sums, coefficients.length, sets + 1);
    return sums;
  }

  @Override
  public double[] scatter(Rows rows, int width) {
    long[] buffers = buffersOf(rows);
    // Going by way of the first row leaves a constant exactly zero.
    double[] means = new double[width];
    means[width - 1] = rows.labels().get(0).get(0);
    rows.values().get(0).get(0, means, 0, rows.width());
    double[] offsets = sumProducts("sum_offsets", rows, buffers, 1, width, upload(means));
    Arrays.setAll(means, i -> means[i] + offsets[i] / offsets[width]);
    double[] products = sumProducts("sum_scatter", rows, buffers, width, width, upload(means));
    double[] result = Arrays.copyOf(means, width + width * width);
    System.arraycopy(products, 0, result, width, width * width);
    return result;
  }

  @Override
  public float[] solve(Rated ratings, int first, int end, Partners partners) {
    int members = end - first;
    int rank = partners.rank();
    long described = describe(ratings, first, end, partners);
    long entries = (long) members * (rank + 1) * rank;
    long equations = job.allocate(8 * entries);
    long factors = job.allocate(4L * members * rank);
    job.launch(Library.DENSE, "sum_equations", entries, described, equations);
    job.launch(
        Library.DENSE,
        "solve_equations",
        members,
        members,
        rank,
        equations,
        factors,
        job.unfinishedFlag());
    return job.readFloats(factors, (long) members * rank);
  }

  private long findNearest(Rows rows, long[] buffers, Cloud centres) {
    return new NeighborKernels(job).findNearest(centres, buffers[0], rows.count(), 1);
  }

  /** Gives [for each of a row's factors, its sums with the features][each factor's own sum]. */
  private double[] sumProducts(
      String kernel, Rows rows, long[] buffers, int factors, int width, long argument) {
    long sums = factors * (width + 1L);
    long threads = (factors + Library.DENSE_FACTORS - 1L) / Library.DENSE_FACTORS * (width + 1);
    long slices = Math.max(1, Math.min(THREADS / threads, rows.count() / LEAST_SLICE));
    long parts = job.allocate(8 * sums * slices);
    job.launch(
        Library.DENSE,
        kernel,
        threads * slices,
        describe(rows, buffers),
        job.upload(factors, width, slices, parts),
        argument);
    job.launch(Library.DENSE, "add_slices", sums, sums, slices, parts);
    return job.readDoubles(parts, sums);
  }

  /** The address of the kernels' {@code Rows}. */
  private long describe(Rows rows, long[] buffers) {
    return job.upload(rows.count(), rows.width(), buffers[0], buffers[1], buffers[2]);
  }

  /** The address of the kernels' {@code HalfStep}. */
  private long describe(Rated ratings, int first, int end, Partners partners) {
    int[] starts = ratings.starts();
    int count = starts[end] - starts[first];
    long[] buffers =
        job.share(
            starts,
            first,
            end,
            () ->
                new long[] {
                  job.upload(IntBuffer.wrap(starts, first, end - first + 1)),
                  job.upload(IntBuffer.wrap(ratings.partners(), starts[first], count)),
                  job.upload(FloatBuffer.wrap(ratings.values(), starts[first], count))
                });
    return job.upload(
        end - first,
        buffers[0],
        buffers[1],
        buffers[2],
        partners.rank(),
        job.upload(FloatBuffer.wrap(partners.factors())),
        partners.squares().length == 0 ? 0 : upload(partners.squares()),
        Double.doubleToRawLongBits(partners.penalty()),
        Double.doubleToRawLongBits(partners.alpha()));
  }

  private long[] buffersOf(Rows rows) {
    Supplier<long[]> upload =
        () ->
            Stream.of(rows.values(), rows.labels(), rows.weights())
                .mapToLong(pieces -> job.upload(pieces.toArray(DoubleBuffer[]::new)))
                .toArray();
    Object owner = rows.owner();
    return owner == null
        ? upload.get()
        : job.share(owner, rows.first(), rows.first() + rows.count(), upload);
  }

  private long upload(double[] values) {
    return job.upload(DoubleBuffer.wrap(values));
  }
}
