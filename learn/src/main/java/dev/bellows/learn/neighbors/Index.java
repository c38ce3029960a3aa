package dev.bellows.learn.neighbors;

import dev.bellows.kernel.device.Distance;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.learn.device.Offloader;
import java.io.Serializable;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Points in the order of a tree of boxes, ready for exact searches. Threads may share it. */
public final class Index implements Serializable {
  private static final long serialVersionUID = 1;

  /** In fewer dimensions, leaves are so small that each point is compared exactly. */
  private static final int LEAST_TILED_WIDTH = 5;

  public final Distance distance;
  public final Points points;
  public final long[] ids;

  final BoxTree tree;

  private transient NeighborWork.@Nullable Cloud cloud;
  private transient @Nullable Tiles tiles;

  /**
   * With no ids, each point's is its place. {@code order} gets the rows of the source that the
   * places hold.
   */
  public Index(Distance distance, Points source, long @Nullable [] sourceIds, int[] order) {
    this(distance, source, sourceIds, order, true);
  }

  private Index(
      Distance distance,
      Points source,
      long @Nullable [] sourceIds,
      int[] order,
      boolean reorders) {
    this.distance = distance;
    tree = new BoxTree(source, order, source.width() >= LEAST_TILED_WIDTH, reorders);
    points = source.select(order, 0, order.length);
    ids = new long[order.length];
    Arrays.setAll(ids, place -> sourceIds == null ? place : sourceIds[order[place]]);
    orderCopies(0);
  }

  /**
   * For points that an index has ordered before. In any other order, searches are as exact, but
   * slow.
   */
  public static Index keepingOrder(Distance distance, Points points) {
    return new Index(distance, points, null, new int[points.count()], false);
  }

  public int count() {
    return ids.length;
  }

  synchronized NeighborWork.Cloud cloud() {
    cloud =
        cloud == null
            ? new NeighborWork.Cloud(distance, points.width(), points.values(), ids)
            : cloud;
    return cloud;
  }

  synchronized @Nullable Tiles tiles() {
    tiles = tiles == null && points.width() >= LEAST_TILED_WIDTH ? new Tiles(cloud()) : tiles;
    return tiles;
  }

  /**
   * What a query costs the CPU, less what it costs a modest GPU. A tree helps in few dimensions
   * only.
   */
  Offloader.Costs costs(long bytesOfAResult) {
    double values = (double) count() * points.width();
    double onCpu = Math.min(1000 + values / 25, 400 * Math.pow(1.5, points.width()));
    long bytes = 8L * points.width() + bytesOfAResult;
    // As if each query took so much memory, which keeps a launch far within the kernels' time
    // limit.
    return new Offloader.Costs(onCpu - values / 150, 2 * bytes + (long) (values / 100), bytes, 0);
  }

  /**
   * Sorts the ids of each node that holds only copies of one point, so that a search needs just the
   * first.
   */
  private void orderCopies(int node) {
    if (tree.isFlat(node)) {
      Arrays.sort(ids, tree.firsts[node], tree.ends[node]);
    } else if (tree.children[node] != 0) {
      orderCopies(tree.children[node]);
      orderCopies(tree.children[node] + 1);
    }
  }
}
