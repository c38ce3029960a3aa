package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.device.TreeWork;
import java.nio.ByteBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;

/** Boosted trees: {@code trees.cu}. Bins and gradients stay on the card between jobs. */
record TreeKernels(Job job) implements TreeWork {

  @Override
  public long[] histograms(
      Rows rows, int first, int end, List<Limb> gradients, Routes routes, int leaves) {
    int count = Job.checkRows(end - first);
    long bins = describe(rows, first, end);
    long ids = route(bins, count, routes);
    Sorting.Runs runs = Sorting.arrange(job, DeviceColumn.integers(count, ids), leaves + 1);
    int words = Job.checkBytes(16L * rows.bins() * leaves) / Long.BYTES;
    long sums = job.allocateFilled(8L * words, 0);
    long blocks = (count + PACKED_ROWS - 1L) / PACKED_ROWS * 2 * rows.panels().length;
    for (Limb limb : gradients) {
      long packed =
          job.share(
                  limb,
                  first,
                  end,
                  () -> new long[] {job.upload(LongBuffer.wrap(limb.words(), first, count))})[0];
      job.launch(
          Library.TREES,
          "sum_panels",
          blocks * WorkQueue.BLOCK_SIZE,
          bins,
          leaves,
          runs.starts(),
          runs.members(),
          packed,
          limb.shift(),
          sums);
      job.launch(
          Library.TREES,
          "sum_entries",
          rows.entries().length == 0 ? 0 : count,
          bins,
          leaves,
          ids,
          packed,
          limb.shift(),
          sums);
    }
    return job.read(sums, words);
  }

  @Override
  public int[] leaves(Rows rows, int first, int end, Routes routes) {
    int count = Job.checkRows(end - first);
    long ids = route(describe(rows, first, end), count, routes);
    long narrow = job.allocate(4L * count);
    job.launch(Library.TREES, "narrow_leaves", count, count, ids, narrow);
    int[] leaves = new int[count];
    job.readBytes(narrow, 4L * count).asIntBuffer().get(leaves);
    return leaves;
  }

  @Override
  public float[] score(Trees trees, long[] tiles, int rows, float[] scores) {
    long[] forest =
        job.share(
            trees,
            0,
            0,
            () ->
                new long[] {
                  upload(trees.roots()), upload(trees.outputs()), upload(trees.slots()),
                      upload(trees.thresholds()),
                  upload(trees.children()), upload(trees.setStarts()), upload(trees.sets()),
                      job.upload(FloatBuffer.wrap(trees.values()))
                });
    long sums = job.upload(FloatBuffer.wrap(scores));
    long pairs = (long) rows * trees.roots().length;
    long found = job.allocate(4 * pairs);
    long described = job.upload(forest);
    job.launch(
        Library.TREES,
        "find_values",
        pairs,
        described,
        pairs,
        rows,
        job.upload(tiles),
        trees.tileWords(),
        found);
    job.launch(
        Library.TREES,
        "add_values",
        scores.length,
        described,
        trees.roots().length,
        rows,
        scores.length,
        found,
        sums);
    return job.readFloats(sums, scores.length);
  }

  private long route(long bins, int count, Routes routes) {
    long ids = job.allocate(8L * count);
    job.launch(
        Library.TREES,
        "route_rows",
        count,
        bins,
        upload(routes.nodes()),
        upload(routes.sides()),
        ids);
    return ids;
  }

  /** The address of the kernels' {@code Bins}. */
  private long describe(Rows rows, int first, int end) {
    long[] sizes = {end - first, rows.denseColumns(), rows.bins()};
    long[] buffers = job.share(rows, first, end, () -> uploadRows(rows, first, end));
    return job.upload(LongStream.concat(Arrays.stream(sizes), Arrays.stream(buffers)).toArray());
  }

  private long[] uploadRows(Rows rows, int first, int end) {
    LongStream.Builder buffers =
        LongStream.builder().add(upload(rows.firstBins())).add(upload(rows.usualBins()));
    if (rows.starts().length == 0) {
      buffers.add(0).add(0);
    } else {
      int[] starts = rows.starts();
      buffers.add(job.upload(IntBuffer.wrap(starts, first, end - first + 1)));
      buffers.add(
          job.upload(IntBuffer.wrap(rows.entries(), starts[first], starts[end] - starts[first])));
    }
    for (byte[] panel : rows.panels()) {
      buffers.add(
          job.upload(
              List.of(
                  ByteBuffer.wrap(
                      panel, PANEL_START + first * PANEL_COLUMNS, (end - first) * PANEL_COLUMNS))));
    }
    return buffers.build().toArray();
  }

  private long upload(int[] words) {
    return job.upload(IntBuffer.wrap(words));
  }
}
