package dev.bellows.learn.trees.score;
import java.util.Arrays;
import dev.bellows.kernel.device.TreeWork;

/** Takes a tile's rows down a tree, eight at a time, with no branch that depends on them. */
final class Descent {
  private Descent() {}

  /** Rounds the count up to a multiple of eight. The words of any row lead to some node. */
  static void together(TreeWork.Trees trees, int root, int steps, int[] tile, int[] nodes, int count) {
    int[] slots = trees.slots();
    int[] thresholds = trees.thresholds();
    int[] children = trees.children();
    Arrays.fill(nodes, root);
    for (int step = 0; step < steps; step++) {
      for (int row = 0; row < count; row++) {
        int node = nodes[row];
        nodes[row] = children[node] + (int) ((long) thresholds[node] - tile[slots[node] + row] >>> 63);
      }
    }
  }
}
