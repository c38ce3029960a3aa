package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.kernel.device.NeighborWork;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;

/** Nearest neighbours and lightest edges: {@code neighbors.cu}. */
record NeighborKernels(Job job) implements NeighborWork {
  /** The points are searched in slices, until there are about so many threads. */
  private static final int THREADS = 1 << 17;

  private static final int LEAST_SLICE = 64;

  @Override
  public long[] nearest(Cloud cloud, double[] queries, int count) {
    int rows = queries.length / cloud.width();
    long found = findNearest(cloud, job.upload(DoubleBuffer.wrap(queries)), rows, count);
    return job.read(found, Job.checkBytes(16L * rows * count) / Long.BYTES);
  }

  /** For queries on the card, where the result stays. */
  long findNearest(Cloud cloud, long queries, int rows, int count) {
    long slices = slices(cloud, rows, Math.max(LEAST_SLICE, 4 * count));
    long values = (long) rows * cloud.width();
    long across = job.allocate(8 * values);
    job.launch(
        Library.NEIGHBORS, "gather_queries", values, rows, cloud.width(), queries, 0, across);
    long found = job.allocate(16L * rows * count * slices);
    job.launch(
        Library.NEIGHBORS,
        "find_nearest",
        rows * slices,
        describe(cloud, rows, slices, across),
        count,
        found);
    job.launch(Library.NEIGHBORS, "merge_nearest", rows, rows, slices, count, found);
    return found;
  }

  @Override
  public long[] lightestEdges(Cloud cloud, Graph graph, int[] points) {
    int rows = points.length;
    long slices = slices(cloud, rows, LEAST_SLICE);
    long[] edges =
        job.share(
            graph,
            0,
            () ->
                new long[] {
                  job.upload(DoubleBuffer.wrap(graph.cores())),
                  job.upload(IntBuffer.wrap(graph.components()))
                });
    long places = job.upload(IntBuffer.wrap(points));
    long across = job.allocate(8L * rows * cloud.width());
    job.launch(
        Library.NEIGHBORS,
        "gather_queries",
        (long) rows * cloud.width(),
        rows,
        cloud.width(),
        buffersOf(cloud)[0],
        places,
        across);
    long found = job.allocate(24L * rows * slices);
    job.launch(
        Library.NEIGHBORS,
        "find_edges",
        rows * slices,
        describe(cloud, rows, slices, across),
        places,
        edges[0],
        edges[1],
        Double.doubleToRawLongBits(graph.factor()),
        found);
    job.launch(Library.NEIGHBORS, "merge_edges", rows, rows, slices, found);
    return job.read(found, 3 * rows);
  }

  private static long slices(Cloud cloud, int rows, int leastPoints) {
    return Math.max(1, Math.min(THREADS / rows, cloud.count() / leastPoints));
  }

  /** The address of the kernels' {@code Search}. */
  private long describe(Cloud cloud, int rows, long slices, long queries) {
    long[] buffers = buffersOf(cloud);
    return job.upload(
        cloud.distance().ordinal(),
        cloud.width(),
        cloud.count(),
        buffers[0],
        buffers[1],
        rows,
        slices,
        queries);
  }

  private long[] buffersOf(Cloud cloud) {
    return job.share(
        cloud,
        0,
        () -> new long[] {job.upload(DoubleBuffer.wrap(cloud.values())), job.upload(cloud.ids())});
  }
}
