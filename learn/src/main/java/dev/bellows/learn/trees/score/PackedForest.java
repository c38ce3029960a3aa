package dev.bellows.learn.trees.score;
import java.util.Arrays;
import java.util.stream.IntStream;
import dev.bellows.kernel.device.TreeWork;
import java.util.List;
import dev.bellows.learn.trees.model.Tree;
import dev.bellows.learn.data.Ints;
import dev.bellows.learn.data.Features;

/**
 * Trees laid out for scoring, which threads may share. A feature has a slot in a tile for each way
 * in which its splits send missing values. A slot holds ranks, with the least or the greatest for
 * those, so that a step down a tree is one comparison.
 */
public final class PackedForest {
  /** The share of the cover that should have reached a leaf before rows go on one by one. */
  private static final double SETTLED = 0.9;

  final TreeWork.Trees trees;
  final int[] ids;

  /** For each tree, how many steps all rows take together, and whether that is all of them. */
  final int[] commonSteps;

  final boolean[] hasStragglers;

  /** Of {@code 2 * feature}, if missing values go left, and of the number after it; or else -1. */
  private final int[] slotStarts;

  /** Each slot's place in {@code slotStarts}. */
  private final Ints slots = new Ints();

  public PackedForest(List<Tree> forest, int width) {
    slotStarts = new int[2 * width];
    Arrays.fill(slotStarts, -1);
    for (Tree tree : forest) {
      IntStream.range(0, tree.nodes()).filter(node -> !tree.isLeaf(node)).forEach(node -> addSlot(slotKey(tree, node)));
    }
    int nodes = forest.stream().mapToInt(Tree::nodes).sum();
    trees =
        new TreeWork.Trees(
            new int[forest.size()],
            forest.stream().mapToInt(Tree::output).toArray(),
            new int[nodes], new int[nodes], new int[nodes], new int[nodes + 1],
            forest.stream().flatMap(tree -> Arrays.stream(tree.categories())).flatMapToInt(Arrays::stream).toArray(),
            new float[nodes],
            Math.multiplyExact(Math.max(1, slots.size()), TreeWork.TILE_ROWS));
    ids = forest.stream().flatMapToInt(tree -> Arrays.stream(tree.ids())).toArray();
    commonSteps = new int[forest.size()];
    hasStragglers = new boolean[forest.size()];
    for (int i = 0, root = 0; i < forest.size(); root += forest.get(i++).nodes()) {
      trees.roots()[i] = root;
      pack(forest.get(i), root);
      planSteps(forest.get(i), i);
    }
  }

  /** Makes a tile hold rows that list no feature. */
  void blank(int[] tiles, int tile, float absent) {
    for (int slot = 0; slot < slots.size(); slot++) {
      int start = tile + slot * TreeWork.TILE_ROWS;
      Arrays.fill(tiles, start, start + TreeWork.TILE_ROWS, word(absent, slots.get(slot)));
    }
  }

  /** Writes the values that some rows list into a tile, or else takes them out again. */
  void fill(int[] tiles, int tile, Features features, int firstRow, int endRow, boolean takesOut) {
    float[] values = features.values();
    int width = features.width();
    features.forEachRun(firstRow, endRow, (feature, row, count, at) -> {
      for (int key = 2 * feature; key < 2 * feature + 2; key++) {
        int start = tile + slotStarts[key] + row - firstRow;
        for (int i = 0, end = slotStarts[key] < 0 ? 0 : count; i < end; i++) {
          tiles[start + i] = word(takesOut ? features.absent() : values[at + i * width], key);
        }
      }
    });
  }

  private static int word(float value, int slotKey) {
    return Float.isNaN(value) ? Integer.MIN_VALUE - (slotKey & 1) : Features.rank(value);
  }

  private static int slotKey(Tree tree, int node) {
    return 2 * tree.features()[node] + (tree.missingLeft()[node] ? 0 : 1);
  }

  private void addSlot(int key) {
    if (slotStarts[key] < 0) {
      slotStarts[key] = slots.size() * TreeWork.TILE_ROWS;
      slots.add(key);
    }
  }

  private void pack(Tree tree, int root) {
    for (int node = 0; node < tree.nodes(); node++) {
      boolean leaf = tree.isLeaf(node);
      int at = root + node;
      trees.children()[at] = leaf ? at : root + tree.children()[node];
      trees.slots()[at] = leaf ? 0 : slotStarts[slotKey(tree, node)];
      trees.thresholds()[at] = leaf ? Integer.MAX_VALUE : Features.rank(tree.values()[node] + 0f) - 1;
      trees.values()[at] = tree.values()[node];
      trees.setStarts()[at + 1] = trees.setStarts()[at] + tree.categories()[node].length;
    }
  }

  private void planSteps(Tree tree, int index) {
    int[] depths = tree.depths();
    int deepest = depths[tree.nodes() - 1];
    int firstSet = deepest;
    double[] ending = new double[deepest + 1];
    for (int node = 0; node < tree.nodes(); node++) {
      ending[depths[node]] += tree.isLeaf(node) ? tree.covers()[node] : 0;
      firstSet = tree.categories()[node].length > 0 ? Math.min(firstSet, depths[node]) : firstSet;
    }
    int steps = 0;
    for (double ended = ending[0]; steps < firstSet && ended < SETTLED * tree.covers()[0]; ) {
      ended += ending[++steps];
    }
    commonSteps[index] = steps;
    hasStragglers[index] = steps < deepest;
  }
}
