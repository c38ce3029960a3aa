package dev.bellows.learn.trees.model;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * One tree. Node 0 is the root, and a right child follows its left one. A row goes left if its
 * value is below the threshold or, where a node has categories, is not among them.
 *
 * @param output the score that it adds to
 * @param children each node's left child, or -1 at a leaf
 * @param values a leaf's value, or else the node's threshold
 * @param categories ascending; none unless the split is categorical
 * @param weights what each node would give as a leaf, before the learning rate
 * @param covers each node's sum of hessians
 * @param ids the nodes' numbers as users see them, which an imported tree brings along
 */
@SuppressWarnings("ArrayRecordComponent")
public record Tree(
    int output,
    int[] children,
    int[] features,
    float[] values,
    boolean[] missingLeft,
    int[][] categories,
    float[] weights,
    float[] gains,
    float[] covers,
    int[] ids)
    implements Serializable {
  private static final int[] NO_CATEGORIES = {};

  /** All leaves, to be filled in. */
  public static Tree blank(int output, int nodes) {
    int[] children = new int[nodes];
    int[][] categories = new int[nodes][];
    Arrays.fill(children, -1);
    Arrays.fill(categories, NO_CATEGORIES);
    return new Tree(
        output,
        children,
        new int[nodes],
        new float[nodes],
        new boolean[nodes],
        categories,
        new float[nodes],
        new float[nodes],
        new float[nodes],
        IntStream.range(0, nodes).toArray());
  }

  public int nodes() {
    return children.length;
  }

  public boolean isLeaf(int node) {
    return children[node] < 0;
  }

  /** The child that a value of the node's feature goes to. */
  public int next(int node, float value) {
    if (Float.isNaN(value)) {
      return children[node] + (missingLeft[node] ? 0 : 1);
    }
    boolean right =
        categories[node].length == 0
            ? value >= values[node]
            : value >= 0 && Arrays.binarySearch(categories[node], (int) value) >= 0;
    return children[node] + (right ? 1 : 0);
  }

  /** Children come after their parents, so one pass finds all. */
  public int[] depths() {
    int[] depths = new int[nodes()];
    for (int node = 0; node < nodes(); node++) {
      if (!isLeaf(node)) {
        depths[children[node]] = depths[node] + 1;
        depths[children[node] + 1] = depths[node] + 1;
      }
    }
    return depths;
  }
}
