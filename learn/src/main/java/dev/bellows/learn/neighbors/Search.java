package dev.bellows.learn.neighbors;

import dev.bellows.kernel.device.Distance;
import dev.bellows.simd.DenseKernels;
import org.jspecify.annotations.Nullable;

/**
 * Takes queries down an index together. Each first looks near itself, for a good limit. Then each
 * node is visited once, by those queries whose limits reach its box. For one thread.
 */
abstract class Search {
  private static final int QUERIES = DenseKernels.QUERIES;
  private static final int DEEPEST = 64;

  /** Up to so many neighbours, it pays to offer a first tile's best scores first. */
  private static final int FEW = 4;

  /** Keeps a bound that was summed in another order below the cost. */
  private static final double ROUNDING = 1e-12;

  /** How many queries go together. */
  final int together;

  final Index index;

  /** The queries in hand. */
  double[] queries = {};

  /** For each of them, the greatest cost that could matter. It may only fall. */
  final double[] limits;

  private final BoxTree tree;
  private final int width;
  private final @Nullable Tiles tiles;
  private final int[] homes;
  private final float[] floats;
  private final double[] norms;

  // For each level: the queries that reach a child, and their bounds for both children.
  private final int[][] lists = new int[DEEPEST][];
  private final double[][] bounds = new double[DEEPEST][];

  // The tile's scores for four queries.
  private final int[] starts = new int[QUERIES];
  private final float[] bars = new float[QUERIES];
  private final float[] scores;
  private final float[] allBars;

  Search(Index index, int mostQueries) {
    this.index = index;
    tree = index.tree;
    width = index.points.width();
    tiles = index.tiles();
    together = Math.min(mostQueries, tiles == null ? 32 : 128);
    limits = new double[together];
    homes = new int[together];
    floats = new float[tiles == null ? 0 : together * width];
    norms = new double[together];
    scores = new float[QUERIES * DenseKernels.WIDEST_TILE];
    allBars = new float[together];
  }

  /** Is given each point that may be within a query's limit. */
  abstract void offer(int query, int point);

  /** Whether a node is of no use to a query, whatever its costs. */
  abstract boolean skips(int query, int node);

  /** How many copies of one point could matter. */
  abstract int copies();

  final double cost(int query, int point) {
    return index.distance.cost(queries, query * width, index.points.values(), point * width, width);
  }

  /** The limits must have been set. Neighbouring queries should be near each other. */
  final void run(Points chunk) {
    queries = chunk.values();
    int count = chunk.count();
    for (int query = 0; query < count; query++) {
      homes[query] = tree.homeOf(queries, query * width, copies());
      norms[query] =
          tiles == null ? 0 : tiles.convert(queries, query * width, floats, query * width, 1);
    }
    int[] list = level(0);
    for (int first = 0, end = 0; first < count; first = end) {
      int size = 0;
      for (; end < count && homes[end] == homes[first]; end++) {
        list[size] = end;
        size += skips(end, homes[end]) ? 0 : 1;
      }
      scan(homes[first], list, size);
    }
    int size = 0;
    for (int query = 0; query < count; query++) {
      list[size] = query;
      size += homes[query] == 0 ? 0 : 1;
    }
    visit(0, 0, size);
  }

  private int[] level(int depth) {
    if (lists[depth] == null) {
      lists[depth] = new int[together];
      bounds[depth] = new double[2 * together];
    }
    return lists[depth];
  }

  private void visit(int node, int depth, int count) {
    int[] list = lists[depth];
    int left = tree.children[node];
    if (left == 0) {
      scan(node, list, count);
      return;
    }
    double[] near = bounds[depth];
    int votes = 0;
    for (int i = 0; i < count; i++) {
      near[2 * i] = bound(list[i], left, tree.features[node]);
      near[2 * i + 1] = bound(list[i], left + 1, tree.features[node]);
      votes += near[2 * i + 1] < near[2 * i] ? 1 : 0;
    }
    int[] reaching = level(depth + 1);
    for (int turn = 0, side = 2 * votes > count ? 1 : 0; turn < 2; turn++, side ^= 1) {
      int size = 0;
      for (int i = 0; i < count; i++) {
        reaching[size] = list[i];
        size += near[2 * i + side] <= limits[list[i]] ? 1 : 0;
      }
      if (size > 0) {
        visit(left + side, depth + 1, size);
      }
    }
  }

  /**
   * At most the cost of any of a node's points; NaN if it is not to be visited. The feature that
   * parts it from its sibling often settles that alone.
   */
  private double bound(int query, int node, int feature) {
    if (node == homes[query] || skips(query, node)) {
      return Double.NaN;
    } else if (index.distance == Distance.INNER_PRODUCT) {
      return productBound(query, node);
    }
    boolean squared = index.distance.isSquared();
    double value = queries[query * width + feature];
    double below = tree.lows[node * width + feature] - value;
    double outside = below > 0 ? below : value - tree.highs[node * width + feature];
    if (outside <= 0 && tree.children[node] != 0) {
      return 0;
    }
    double least = squared ? outside * outside : outside;
    return outside > 0 && least > limits[query]
        ? least
        : DenseKernels.FASTEST.gap(
                squared, queries, query * width, tree.lows, tree.highs, node * width, width)
            * (1 - ROUNDING * width);
  }

  private double productBound(int query, int node) {
    double sum = 0;
    for (int i = 0; i < width; i++) {
      double value = queries[query * width + i];
      sum -= value * (value < 0 ? tree.lows : tree.highs)[node * width + i];
    }
    return sum;
  }

  private void scan(int node, int[] list, int count) {
    int first = tree.firsts[node];
    boolean flat = tree.isFlat(node);
    int end = flat ? first + Math.min(copies(), tree.ends[node] - first) : tree.ends[node];
    if (tiles != null && !flat) {
      scanTiles(tiles, first, end, list, count);
      return;
    }
    for (int i = 0; i < count; i++) {
      for (int point = first; point < end; point++) {
        offer(list[i], point);
      }
    }
  }

  private void scanTiles(Tiles all, int first, int end, int[] list, int count) {
    for (int i = 0; i < count; i++) {
      allBars[i] = all.bar(norms[list[i]], limits[list[i]]);
    }
    boolean products = index.distance != Distance.MANHATTAN;
    for (int point = first; point < end; point += all.size) {
      int tile = all.startOf(point / all.size);
      for (int next = 0; next < count; next += QUERIES) {
        for (int row = 0; row < QUERIES; row++) {
          starts[row] = list[Math.min(next + row, count - 1)] * width;
          bars[row] = next + row < count ? allBars[next + row] : Float.POSITIVE_INFINITY;
        }
        for (int reached =
                DenseKernels.FASTEST.score(
                    products, all.values, tile, width, floats, starts, bars, scores);
            reached != 0;
            reached &= reached - 1) {
          int row = Integer.numberOfTrailingZeros(reached);
          allBars[next + row] =
              offerScored(
                  all,
                  list[next + row],
                  bars[row],
                  row * all.size,
                  point,
                  Math.min(all.size, end - point));
        }
      }
    }
  }

  /** Gives the query's new bar. */
  private float offerScored(
      Tiles all, int query, float firstBar, int at, int firstPoint, int count) {
    float bar = firstBar;
    if (limits[query] == Double.POSITIVE_INFINITY && copies() <= FEW) {
      for (int i = 0; i < copies(); i++) {
        offerBest(query, at, firstPoint, count);
      }
      bar = all.bar(norms[query], limits[query]);
    }
    for (int i = 0; i < count; i++) {
      if (scores[at + i] >= bar) {
        double before = limits[query];
        offer(query, firstPoint + i);
        bar = limits[query] == before ? bar : all.bar(norms[query], limits[query]);
      }
    }
    return bar;
  }

  /** That point's score then reaches no bar. */
  private void offerBest(int query, int at, int firstPoint, int count) {
    int best = -1;
    float greatest = Float.NEGATIVE_INFINITY;
    for (int i = 0; i < count; i++) {
      if (scores[at + i] > greatest) {
        greatest = scores[at + i];
        best = i;
      }
    }
    if (best >= 0) {
      scores[at + best] = Float.NaN;
      offer(query, firstPoint + best);
    }
  }
}
