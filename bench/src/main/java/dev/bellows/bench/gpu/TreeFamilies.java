package dev.bellows.bench.gpu;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.kernel.device.Work;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The kernels of boosted trees, on 28 columns of random bins and full trees. */
record TreeFamilies(int rows) {
  static final int SHARE_OF_ROWS = 6;

  private static final int COLUMNS = 28;
  private static final int BINS = 256;
  private static final int DEPTH = 7;
  private static final int TREES = 100;

  List<Family> all() {
    return List.of(
        new Family("Trees: part rows, and sum 64 histograms", this::histograms),
        new Family("Trees: find leaves, and download", this::leaves),
        new Family("Trees: upload a batch, and score 100 trees", this::scoring));
  }

  private Family.Trial histograms(Work work) {
    TreeWork.Rows bins = bins();
    TreeWork.Routes routes = routes();
    List<TreeWork.Limb> gradients =
        List.of(
            new TreeWork.Limb(
                new SplittableRandom(1)
                    .longs(rows, 1, 1 << 16)
                    .map(value -> value << 32 | value)
                    .toArray(),
                0));
    return trial(
        rows,
        bins.bytes() + 8L * rows,
        () -> work.trees().histograms(bins, 0, rows, gradients, routes, 1 << (DEPTH - 1)));
  }

  private Family.Trial leaves(Work work) {
    TreeWork.Rows bins = bins();
    TreeWork.Routes routes = routes();
    return trial(rows, bins.bytes(), () -> work.trees().leaves(bins, 0, rows, routes));
  }

  private Family.Trial scoring(Work work) {
    SplittableRandom random = new SplittableRandom(2);
    int size = (2 << DEPTH) - 1;
    int nodes = TREES * size;
    int batch = Math.min(rows, Batch.MAX_ROWS);
    TreeWork.Trees trees =
        new TreeWork.Trees(
            IntStream.range(0, TREES).map(tree -> tree * size).toArray(),
            new int[TREES],
            random.ints(nodes, 0, COLUMNS).map(column -> column * TreeWork.TILE_ROWS).toArray(),
            random.ints(nodes).toArray(),
            IntStream.range(0, nodes)
                .map(node -> node % size < size / 2 ? node + node % size + 1 : node)
                .toArray(),
            new int[nodes + 1],
            new int[0],
            new float[nodes],
            COLUMNS * TreeWork.TILE_ROWS);
    long[] tiles =
        random
            .ints((long) COLUMNS * (batch + TreeWork.TILE_ROWS))
            .mapToLong(rank -> (long) rank << TreeWork.RANK_SHIFT)
            .toArray();
    return trial(
        batch, 8L * tiles.length, () -> work.trees().score(trees, tiles, batch, new float[batch]));
  }

  private static Family.Trial trial(int rows, long bytes, Runnable run) {
    return new Family.Trial(new Table(List.of(), rows), bytes, run);
  }

  private TreeWork.Rows bins() {
    byte[] panel = new byte[TreeWork.PANEL_START + rows * TreeWork.PANEL_COLUMNS];
    new SplittableRandom(3).nextBytes(panel);
    return new TreeWork.Rows(
        rows,
        COLUMNS,
        new byte[][] {panel},
        new int[0],
        new int[0],
        IntStream.rangeClosed(0, COLUMNS).map(column -> column * BINS).toArray(),
        new int[COLUMNS]);
  }

  /**
   * Every split is at the median, and every second leaf is numbered, as if its sibling were
   * subtracted.
   */
  private static TreeWork.Routes routes() {
    int splits = (1 << DEPTH) - 1;
    int[] nodes =
        IntStream.range(0, 2 * splits + 1)
            .flatMap(
                node ->
                    node < splits
                        ? IntStream.of(node % COLUMNS, 2 * node + 1, 0)
                        : IntStream.of(
                            -1, node % 2 == 0 ? (splits + 1) / 2 : (node - splits) / 2, 0))
            .toArray();
    return new TreeWork.Routes(
        nodes, IntStream.range(0, BINS).map(bin -> 2 * bin / BINS).toArray());
  }
}
