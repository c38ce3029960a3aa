package dev.bellows.learn.trees.score;

import dev.bellows.engine.offload.Policy;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.kernel.device.Work;
import dev.bellows.learn.data.Features;
import dev.bellows.learn.device.Offloader;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks rows down a forest, on the CPU or on a device. For one thread. */
public final class Scorer {
  private static final int TILE_ROWS = TreeWork.TILE_ROWS;

  /** So many rows go down a tree while it is in the nearest cache. */
  private static final int ROWS_AT_ONCE = 64;

  private static final double NANOS_FOR_A_TREE = 6;

  private final PackedForest forest;
  private final TreeWork.Trees trees;
  private final Offloader offloader;
  private final Predicate<Device> check;
  private final long[][] tiles;
  private final int[] nodes = new int[ROWS_AT_ONCE];

  /** What the tiles hold in every slot, if they are blank. */
  private @Nullable Float blankValue;

  /** Is told when {@code nodes} holds one tree's leaves for some rows. */
  private interface Arrival {
    void at(int tree, int firstRow, int count);
  }

  public Scorer(PackedForest forest) {
    this(forest, Offloader.NONE, device -> false);
  }

  /** The check says whether a device may be trusted. */
  public Scorer(PackedForest forest, Offloader offloader, Predicate<Device> check) {
    this.forest = forest;
    this.offloader = offloader;
    this.check = check;
    trees = forest.trees;
    tiles = new long[ROWS_AT_ONCE / TILE_ROWS][trees.tileWords()];
  }

  /** Adds each tree's value, in order, to {@code scores[output * stride + offset + row]}. */
  public void add(Features features, float[] scores, int offset, int stride) {
    float[] values = trees.values();
    walk(
        features,
        (tree, firstRow, count) -> {
          int start = trees.outputs()[tree] * stride + offset + firstRow;
          for (int row = 0; row < count; row++) {
            scores[start + row] += values[nodes[row]];
          }
        });
  }

  /** The starting scores plus the trees' values. It may change the former. */
  public float[] score(Features features, float[] starting) {
    int rows = features.rows();
    long bytes = 8L * (trees.tileWords() / TILE_ROWS + starting.length / Math.max(1, rows));
    Offloader.Costs costs =
        new Offloader.Costs(
            NANOS_FOR_A_TREE * trees.roots().length, bytes + 4L * trees.roots().length, bytes, 0);
    Optional<Policy> policy = offloader.choose(rows, costs, check);
    if (policy.isPresent()) {
      float[] scores = new float[starting.length];
      if (offloader.run(
          policy.get(),
          rows,
          costs,
          (work, first, end) -> onDevice(work, features, starting, first, end),
          (part, first, end) ->
              copyOutputs(part, 0, end - first, scores, first, rows, end - first))) {
        return scores;
      }
    }
    add(features, starting, 0, rows);
    return starting;
  }

  /** Each row's leaf in each tree, row after row. */
  public int[] leaves(Features features) {
    int count = trees.roots().length;
    int[] leaves = new int[Math.multiplyExact(features.rows(), count)];
    walk(
        features,
        (tree, firstRow, rows) -> {
          for (int row = 0; row < rows; row++) {
            leaves[(firstRow + row) * count + tree] = forest.ids[nodes[row]];
          }
        });
    return leaves;
  }

  private float[] onDevice(Work work, Features features, float[] starting, int first, int end) {
    int rows = end - first;
    long[] all =
        new long[Math.multiplyExact((rows + TILE_ROWS - 1) / TILE_ROWS, trees.tileWords())];
    for (int row = first, at = 0; row < end; row += TILE_ROWS, at += trees.tileWords()) {
      if (!features.isDense()) {
        forest.blank(all, at, features.absent());
      }
      forest.fill(all, at, features, row, Math.min(end, row + TILE_ROWS), false);
    }
    float[] scores = new float[starting.length / features.rows() * rows];
    copyOutputs(starting, first, features.rows(), scores, 0, rows, rows);
    return work.trees().score(trees, all, rows, scores);
  }

  private static void copyOutputs(
      float[] source, int from, int sourceRows, float[] target, int to, int targetRows, int count) {
    for (int output = 0; output < source.length / sourceRows; output++) {
      System.arraycopy(source, output * sourceRows + from, target, output * targetRows + to, count);
    }
  }

  private void walk(Features features, Arrival arrival) {
    if (!features.isDense() && !Float.valueOf(features.absent()).equals(blankValue)) {
      Arrays.stream(tiles).forEach(tile -> forest.blank(tile, 0, features.absent()));
    }
    blankValue = null;
    for (int first = 0; first < features.rows(); first += ROWS_AT_ONCE) {
      int count = Math.min(ROWS_AT_ONCE, features.rows() - first);
      fill(features, first, count, false);
      for (int tree = 0; tree < forest.descents.length; tree++) {
        descend(forest.descents[tree], count);
        arrival.at(tree, first, count);
      }
      if (!features.isDense()) {
        fill(features, first, count, true);
      }
    }
    blankValue = features.isDense() ? null : Float.valueOf(features.absent());
  }

  private void fill(Features features, int first, int count, boolean takesOut) {
    for (int row = 0; row < count; row += TILE_ROWS) {
      forest.fill(
          tiles[row / TILE_ROWS],
          0,
          features,
          first + row,
          first + Math.min(count, row + TILE_ROWS),
          takesOut);
    }
  }

  private void descend(Descent descent, int count) {
    for (int row = 0; row < count; row += TILE_ROWS) {
      descent.run(tiles[row / TILE_ROWS], nodes, row);
    }
    int[] children = trees.children();
    for (int row = 0; !descent.isWhole && row < count; row++) {
      int node = nodes[row];
      while (children[node] != node) {
        long word = tiles[row / TILE_ROWS][trees.slots()[node] + row % TILE_ROWS];
        node = children[node] + (goesRight(node, (int) (word >> TreeWork.RANK_SHIFT)) ? 1 : 0);
      }
      nodes[row] = node;
    }
  }

  private boolean goesRight(int node, int word) {
    int start = trees.setStarts()[node];
    int end = trees.setStarts()[node + 1];
    if (start == end) {
      return word > trees.thresholds()[node];
    }
    return word == Integer.MAX_VALUE
        || (word >= 0
            && Arrays.binarySearch(trees.sets(), start, end, (int) Features.ofRank(word)) >= 0);
  }
}
