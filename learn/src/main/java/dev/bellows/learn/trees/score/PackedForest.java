package dev.bellows.learn.trees.score;

import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.trees.model.Tree;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Trees laid out for scoring, which threads may share. A feature has a slot in a tile for each way
 * in which its splits send missing values. A slot holds ranks, with the least or the greatest for
 * those, so that a step down a tree is one comparison.
 */
public final class PackedForest {

  final TreeWork.Trees trees;
  final int[] ids;

  final Descent[] descents;

  /** Of {@code 2 * feature}, if missing values go left, and of the number after it; or else -1. */
  private final int[] slotStarts;

  /** Each slot's place in {@code slotStarts}. */
  private final int[] slotKeys;

  public PackedForest(List<Tree> forest, int width) {
    slotStarts = new int[2 * width];
    Arrays.fill(slotStarts, -1);
    BitSet used = new BitSet();
    for (Tree tree : forest) {
      for (int node = 0; node < tree.nodes(); node++) {
        if (!tree.isLeaf(node)) {
          used.set(slotKey(tree, node));
        }
      }
    }
    slotKeys = used.stream().toArray();
    for (int slot = 0; slot < slotKeys.length; slot++) {
      slotStarts[slotKeys[slot]] = slot * TreeWork.TILE_ROWS;
    }
    int nodes = forest.stream().mapToInt(Tree::nodes).sum();
    trees =
        new TreeWork.Trees(
            new int[forest.size()],
            forest.stream().mapToInt(Tree::output).toArray(),
            new int[nodes],
            new int[nodes],
            new int[nodes],
            new int[nodes + 1],
            forest.stream()
                .flatMap(tree -> Arrays.stream(tree.categories()))
                .flatMapToInt(Arrays::stream)
                .toArray(),
            new float[nodes],
            Math.multiplyExact(Math.max(1, slotKeys.length), TreeWork.TILE_ROWS));
    ids = forest.stream().flatMapToInt(tree -> Arrays.stream(tree.ids())).toArray();
    descents = new Descent[forest.size()];
    for (int i = 0, root = 0; i < forest.size(); root += forest.get(i++).nodes()) {
      trees.roots()[i] = root;
      pack(forest.get(i), root);
      descents[i] = new Descent(forest.get(i), trees, root);
    }
  }

  /** Makes a tile hold rows that list no feature. */
  void blank(long[] tiles, int tile, float absent) {
    for (int slot = 0; slot < slotKeys.length; slot++) {
      int start = tile + slot * TreeWork.TILE_ROWS;
      Arrays.fill(tiles, start, start + TreeWork.TILE_ROWS, word(absent, slotKeys[slot]));
    }
  }

  /** Writes the values that some rows list into a tile, or else takes them out again. */
  void fill(long[] tiles, int tile, Features features, int firstRow, int endRow, boolean takesOut) {
    float[] values = features.values();
    if (features.isDense()) {
      fillDense(
          tiles, tile, values, firstRow * features.width(), features.width(), endRow - firstRow);
      return;
    }
    for (int row = firstRow; row < endRow; row++) {
      for (int at = features.starts()[row]; at < features.starts()[row + 1]; at++) {
        for (int key = 2 * features.indexes()[at], end = key + 2; key < end; key++) {
          if (slotStarts[key] >= 0) {
            tiles[tile + slotStarts[key] + row - firstRow] =
                word(takesOut ? features.absent() : values[at], key);
          }
        }
      }
    }
  }

  private void fillDense(long[] tiles, int tile, float[] values, int first, int width, int count) {
    for (int row = 0; row < count; row++) {
      for (int slot = 0; slot < slotKeys.length; slot++) {
        tiles[tile + slot * TreeWork.TILE_ROWS + row] =
            word(values[first + row * width + (slotKeys[slot] >> 1)], slotKeys[slot]);
      }
    }
  }

  private static long word(float value, int slotKey) {
    return (long) (Float.isNaN(value) ? Integer.MIN_VALUE - (slotKey & 1) : Features.rank(value))
        << TreeWork.RANK_SHIFT;
  }

  private static int slotKey(Tree tree, int node) {
    return 2 * tree.features()[node] + (tree.missingLeft()[node] ? 0 : 1);
  }

  private void pack(Tree tree, int root) {
    for (int node = 0; node < tree.nodes(); node++) {
      boolean leaf = tree.isLeaf(node);
      int at = root + node;
      trees.children()[at] = leaf ? at : root + tree.children()[node];
      trees.slots()[at] = leaf ? 0 : slotStarts[slotKey(tree, node)];
      trees.thresholds()[at] =
          leaf ? Integer.MAX_VALUE : Features.rank(tree.values()[node] + 0f) - 1;
      trees.values()[at] = tree.values()[node];
      trees.setStarts()[at + 1] = trees.setStarts()[at] + tree.categories()[node].length;
    }
  }
}
