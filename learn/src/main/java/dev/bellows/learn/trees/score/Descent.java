package dev.bellows.learn.trees.score;

import dev.bellows.kernel.column.Unchecked;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.trees.model.Tree;

/**
 * The top of a tree, down which a tile's eight rows go together, with no branch that depends on
 * them. Nodes count from 1, so that two children differ in their last bit. A node is
 * [threshold:33][slot:16][its children, without that bit:15]. Less a row's rank and turned left,
 * that ends in the next node.
 */
final class Descent {
  private static final int PAIR_BITS = 15;

  /** The share of the cover that should have reached a leaf before rows go on one by one. */
  private static final double SETTLED = 0.9;

  /** Whether all rows are at leaves afterwards. */
  final boolean isWhole;

  private final int root;
  private final int depth;
  private final long[] nodes;

  /** It ends above the first node that has categories, or whose numbers do not fit. */
  Descent(Tree tree, TreeWork.Trees packed, int root) {
    this.root = root;
    int[] depths = tree.depths();
    int deepest = depths[tree.nodes() - 1];
    int limit = deepest;
    double[] ending = new double[deepest + 1];
    nodes = new long[Math.min(tree.nodes(), Character.MAX_VALUE) + 1];
    for (int node = 0; node < tree.nodes(); node++) {
      int slot = packed.slots()[root + node];
      ending[depths[node]] += tree.isLeaf(node) ? tree.covers()[node] : 0;
      if (tree.categories()[node].length > 0
          || slot > Character.MAX_VALUE
          || Math.max(node, tree.children()[node]) + 2 > Character.MAX_VALUE) {
        limit = Math.min(limit, depths[node]);
      } else {
        boolean staysRight = tree.isLeaf(node) && node % 2 == 0;
        long threshold = staysRight ? Integer.MIN_VALUE - 1L : packed.thresholds()[root + node];
        nodes[node + 1] =
            threshold << TreeWork.RANK_SHIFT
                | (long) slot << PAIR_BITS
                | (packed.children()[root + node] - root + 1) / 2;
      }
    }
    int steps = 0;
    for (double ended = ending[0]; steps < limit && ended < SETTLED * tree.covers()[0]; ) {
      ended += ending[++steps];
    }
    depth = steps;
    isWhole = steps == deepest;
  }

  /**
   * Sets where each row has got to, as the forest numbers nodes. Any ranks at all lead to some
   * node.
   */
  void run(long[] tile, int[] reached, int at) {
    long[] tree = nodes;
    long first = 1;
    long second = 1;
    long third = 1;
    long fourth = 1;
    long fifth = 1;
    long sixth = 1;
    long seventh = 1;
    long eighth = 1;
    for (int left = depth; left > 0; left--) {
      first = next(tree, first, tile, 0);
      second = next(tree, second, tile, 1);
      third = next(tree, third, tile, 2);
      fourth = next(tree, fourth, tile, 3);
      fifth = next(tree, fifth, tile, 4);
      sixth = next(tree, sixth, tile, 5);
      seventh = next(tree, seventh, tile, 6);
      eighth = next(tree, eighth, tile, 7);
    }
    reached[at] = root - 1 + (int) first;
    reached[at + 1] = root - 1 + (int) second;
    reached[at + 2] = root - 1 + (int) third;
    reached[at + 3] = root - 1 + (int) fourth;
    reached[at + 4] = root - 1 + (int) fifth;
    reached[at + 5] = root - 1 + (int) sixth;
    reached[at + 6] = root - 1 + (int) seventh;
    reached[at + 7] = root - 1 + (int) eighth;
  }

  private static long next(long[] tree, long node, long[] tile, int row) {
    long word = Unchecked.get(tree, node);
    return Long.rotateLeft(word - Unchecked.get(tile, row, word >>> PAIR_BITS & 0xFFFF), 1)
        & 0xFFFF;
  }
}
