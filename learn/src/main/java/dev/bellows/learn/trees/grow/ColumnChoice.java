package dev.bellows.learn.trees.grow;

import dev.bellows.learn.data.Draws;
import dev.bellows.learn.trees.bins.Layout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * The columns that a node may split on: sampled for its tree, its level and itself, and allowed to
 * interact.
 */
final class ColumnChoice {
  private final Growth growth;
  private final Layout layout;
  private final int firstOwn;
  private final int endOwn;
  private final int[] all;
  private final List<Set<Integer>> groups;
  private final List<int[]> levels = new ArrayList<>();
  private int[] ofTree = {};
  private long treeKey;

  ColumnChoice(Growth growth, Layout layout, int firstOwn, int endOwn) {
    this.growth = growth;
    this.layout = layout;
    this.firstOwn = firstOwn;
    this.endOwn = endOwn;
    all = IntStream.range(0, layout.columns.size()).toArray();
    groups = growth.interactions().stream().map(Set::copyOf).toList();
  }

  void startTree(long key) {
    treeKey = key;
    ofTree = Draws.shareOf(all, growth.treeShare(), Draws.of(key, -1));
    levels.clear();
  }

  /** Those of them that are this member's to search. */
  int[] of(Node node) {
    while (levels.size() <= node.depth) {
      levels.add(
          Draws.shareOf(ofTree, growth.levelShare(), Draws.of(treeKey, -2L - levels.size())));
    }
    int[] sampled =
        Draws.shareOf(levels.get(node.depth), growth.nodeShare(), Draws.of(node.key, 2));
    int[] own = Arrays.copyOfRange(sampled, place(sampled, firstOwn), place(sampled, endOwn));
    if (groups.isEmpty() || node.parent == null) {
      return own;
    }
    Set<Integer> allowed = allowedBelow(node.parent);
    return Arrays.stream(own)
        .filter(column -> allowed.contains(layout.columns.get(column).feature()))
        .toArray();
  }

  /** The features on the path, and those of each group that holds them all. */
  private Set<Integer> allowedBelow(Node parent) {
    Set<Integer> path = new HashSet<>();
    for (Node above = parent; above != null; above = above.parent) {
      path.add(above.split().feature());
    }
    Set<Integer> allowed = new HashSet<>(path);
    groups.stream().filter(group -> group.containsAll(path)).forEach(allowed::addAll);
    return allowed;
  }

  private static int place(int[] sorted, int column) {
    int found = Arrays.binarySearch(sorted, column);
    return found < 0 ? -found - 1 : found;
  }
}
