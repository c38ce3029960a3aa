package dev.bellows.learn.neighbors;

import dev.bellows.learn.data.Draws;
import dev.bellows.simd.DenseKernels;
import java.io.Serializable;
import java.util.Arrays;

/**
 * Boxes that halve a set of points again and again, across their widest side. A node's points lie
 * together in the tree's order, and its right child follows its left one.
 */
final class BoxTree implements Serializable {
  private static final long serialVersionUID = 1;

  /** A large node's widest side is judged by so many of its points. */
  private static final int SAMPLES = 64;

  private static final int SMALL_LEAF = 24;

  final int width;

  // Each node's points, its left child or 0 at a leaf, and the feature and value at which it
  // splits.
  final int[] firsts;
  final int[] ends;
  final int[] children;
  final int[] features;
  final double[] splits;

  // Each node's least and greatest values.
  final double[] lows;
  final double[] highs;

  private final boolean reorders;
  private int nodes = 1;

  /**
   * Sets {@code order} to the points' rows, in the tree's order. With {@code tiled}, leaves start
   * where tiles do.
   */
  BoxTree(Points points, int[] order, boolean tiled, boolean reorders) {
    this.reorders = reorders;
    width = points.width();
    int unit = tiled ? DenseKernels.WIDEST_TILE : SMALL_LEAF;
    int leafUnits = tiled ? Math.max(2, Math.min(10, width / 4)) : 1;
    int most = 2 * ((points.count() - 1) / unit / ((leafUnits + 1) / 2) + 1);
    firsts = new int[most];
    ends = new int[most];
    children = new int[most];
    features = new int[most];
    splits = new double[most];
    ends[0] = points.count();
    Arrays.setAll(order, row -> row);
    double[] keys = new double[order.length];
    for (int node = 0; node < nodes; node++) {
      int units = (ends[node] - firsts[node] + unit - 1) / unit;
      if (units > leafUnits) {
        divide(node, firsts[node] + units / 2 * unit, points, order, keys);
      }
    }
    lows = new double[nodes * width];
    highs = new double[nodes * width];
    for (int node = nodes - 1; node >= 0; node--) {
      enclose(node, points.values(), order);
      if (children[node] != 0) {
        findSplit(node);
      }
      children[node] = isFlat(node) ? 0 : children[node];
    }
  }

  int nodes() {
    return nodes;
  }

  /** The least node on a point's side of each split that still has so many points. */
  int homeOf(double[] values, int at, int least) {
    int node = 0;
    while (children[node] != 0) {
      int next = children[node] + (values[at + features[node]] <= splits[node] ? 0 : 1);
      if (ends[next] - firsts[next] < least) {
        break;
      }
      node = next;
    }
    return node;
  }

  /** Whether all its points are one. It is then a leaf, however large. */
  boolean isFlat(int node) {
    return Arrays.equals(
        lows, node * width, (node + 1) * width, highs, node * width, (node + 1) * width);
  }

  /**
   * By the feature in which the children's boxes overlap the least, which is the one that parted
   * them.
   */
  private void findSplit(int node) {
    int left = children[node] * width;
    double best = Double.NEGATIVE_INFINITY;
    for (int feature = 0; feature < width; feature++) {
      double gap = lows[left + width + feature] - highs[left + feature];
      if (gap > best && lows[node * width + feature] < highs[node * width + feature]) {
        best = gap;
        features[node] = feature;
        splits[node] = lows[left + width + feature] - gap / 2;
      }
    }
  }

  private void divide(int node, int middle, Points points, int[] order, double[] keys) {
    if (reorders) {
      int feature = widestSide(points.values(), order, firsts[node], ends[node]);
      for (int i = firsts[node]; i < ends[node]; i++) {
        keys[i] = points.values()[order[i] * width + feature];
      }
      select(keys, order, firsts[node], ends[node] - 1, middle);
    }
    children[node] = nodes;
    firsts[nodes] = firsts[node];
    ends[nodes++] = middle;
    firsts[nodes] = middle;
    ends[nodes++] = ends[node];
  }

  /** By variance. If the sample has none, all points are looked at. */
  private int widestSide(double[] values, int[] order, int first, int end) {
    for (int step = Math.max(1, (end - first) / SAMPLES); ; step = 1) {
      double[] sums = new double[width];
      double[] squares = new double[width];
      int count = 0;
      for (int i = first; i < end; i += step, count++) {
        for (int feature = 0; feature < width; feature++) {
          double offset =
              values[order[i] * width + feature] - values[order[first] * width + feature];
          sums[feature] += offset;
          squares[feature] += offset * offset;
        }
      }
      int widest = 0;
      for (int feature = 0; feature < width; feature++) {
        squares[feature] -= sums[feature] / count * sums[feature];
        widest = squares[feature] > squares[widest] ? feature : widest;
      }
      if (squares[widest] > 0 || step == 1) {
        return widest;
      }
    }
  }

  /** Hoare's selection, with pivots at drawn places, so that no order of input is slow. */
  private static void select(double[] keys, int[] order, int first, int last, int wanted) {
    while (first < last) {
      double pivot = keys[first + Math.floorMod(Draws.of(first, last), last - first + 1)];
      int left = first;
      int right = last;
      while (left <= right) {
        while (keys[left] < pivot) {
          left++;
        }
        while (keys[right] > pivot) {
          right--;
        }
        if (left <= right) {
          swap(keys, order, left++, right--);
        }
      }
      first = wanted > right ? left : first;
      last = wanted < left ? right : last;
    }
  }

  private static void swap(double[] keys, int[] order, int one, int other) {
    double key = keys[one];
    keys[one] = keys[other];
    keys[other] = key;
    int row = order[one];
    order[one] = order[other];
    order[other] = row;
  }

  private void enclose(int node, double[] values, int[] order) {
    Arrays.fill(lows, node * width, (node + 1) * width, Double.POSITIVE_INFINITY);
    Arrays.fill(highs, node * width, (node + 1) * width, Double.NEGATIVE_INFINITY);
    for (int child = children[node]; child != 0 && child < children[node] + 2; child++) {
      widen(node * width, lows, highs, child * width);
    }
    for (int i = firsts[node]; children[node] == 0 && i < ends[node]; i++) {
      widen(node * width, values, values, order[i] * width);
    }
  }

  private void widen(int box, double[] least, double[] greatest, int at) {
    for (int i = 0; i < width; i++) {
      if (least[at + i] < lows[box + i]) {
        lows[box + i] = least[at + i];
      }
      if (greatest[at + i] > highs[box + i]) {
        highs[box + i] = greatest[at + i];
      }
    }
  }
}
