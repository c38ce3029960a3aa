package dev.bellows.learn.trees.score;
import java.util.Optional;
import java.util.Arrays;
import dev.bellows.engine.offload.Policy;
import dev.bellows.learn.device.Offloader;
import dev.bellows.kernel.device.Work;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.data.Features;

/** Walks rows down a forest, on the CPU or on a device. For one thread. */
public final class Scorer {
  private static final int TILE_ROWS = TreeWork.TILE_ROWS;
  private static final double NANOS_FOR_A_TREE = 4;

  private final PackedForest forest;
  private final TreeWork.Trees trees;
  private final Offloader offloader;
  private final Predicate<Device> check;
  private final int[] tile;
  private final int[] nodes = new int[TILE_ROWS];

  /** What the tile holds in every slot, if it is blank. */
  private @Nullable Float blankValue;

  /** Is told when {@code nodes} holds one tree's leaves for a tile's rows. */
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
    tile = new int[trees.tileWords()];
  }

  /** Adds each tree's value, in order, to {@code scores[output * stride + offset + row]}. */
  public void add(Features features, float[] scores, int offset, int stride) {
    float[] values = trees.values();
    walk(features, (tree, firstRow, count) -> {
      int start = trees.outputs()[tree] * stride + offset + firstRow;
      for (int row = 0; row < count; row++) {
        scores[start + row] += values[nodes[row]];
      }
    });
  }

  /** The starting scores plus the trees' values. It may change the former. */
  public float[] score(Features features, float[] starting) {
    int rows = features.rows();
    long bytes = 4L * (trees.tileWords() / TILE_ROWS + 2L * starting.length / Math.max(1, rows));
    Offloader.Costs costs = new Offloader.Costs(NANOS_FOR_A_TREE * trees.roots().length, bytes + 4L * trees.roots().length, bytes, 0);
    Optional<Policy> policy = offloader.choose(rows, costs, check);
    if (policy.isPresent()) {
      float[] scores = new float[starting.length];
      if (offloader.run(policy.get(), rows, costs,
          (work, first, end) -> onDevice(work, features, starting, first, end),
          (part, first, end) -> copyOutputs(part, 0, end - first, scores, first, rows, end - first))) {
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
    walk(features, (tree, firstRow, rows) -> {
      for (int row = 0; row < rows; row++) {
        leaves[(firstRow + row) * count + tree] = forest.ids[nodes[row]];
      }
    });
    return leaves;
  }

  private float[] onDevice(Work work, Features features, float[] starting, int first, int end) {
    int rows = end - first;
    int[] tiles = new int[Math.multiplyExact((rows + TILE_ROWS - 1) / TILE_ROWS, trees.tileWords())];
    for (int row = first, at = 0; row < end; row += TILE_ROWS, at += trees.tileWords()) {
      if (!features.isDense()) {
        forest.blank(tiles, at, features.absent());
      }
      forest.fill(tiles, at, features, row, Math.min(end, row + TILE_ROWS), false);
    }
    float[] scores = new float[starting.length / features.rows() * rows];
    copyOutputs(starting, first, features.rows(), scores, 0, rows, rows);
    return work.trees().score(trees, tiles, rows, scores);
  }

  private static void copyOutputs(float[] source, int from, int sourceRows, float[] target, int to, int targetRows, int count) {
    for (int output = 0; output < source.length / sourceRows; output++) {
      System.arraycopy(source, output * sourceRows + from, target, output * targetRows + to, count);
    }
  }

  private void walk(Features features, Arrival arrival) {
    if (!features.isDense() && !Float.valueOf(features.absent()).equals(blankValue)) {
      forest.blank(tile, 0, features.absent());
    }
    blankValue = null;
    for (int first = 0; first < features.rows(); first += TILE_ROWS) {
      int count = Math.min(TILE_ROWS, features.rows() - first);
      forest.fill(tile, 0, features, first, first + count, false);
      for (int tree = 0; tree < trees.roots().length; tree++) {
        descend(tree, count);
        arrival.at(tree, first, count);
      }
      if (!features.isDense()) {
        forest.fill(tile, 0, features, first, first + count, true);
      }
    }
    blankValue = features.isDense() ? null : Float.valueOf(features.absent());
  }

  private void descend(int tree, int count) {
    Descent.together(trees, trees.roots()[tree], forest.commonSteps[tree], tile, nodes, count);
    if (forest.hasStragglers[tree]) {
      int[] children = trees.children();
      for (int row = 0; row < count; row++) {
        int node = nodes[row];
        while (children[node] != node) {
          node = children[node] + (goesRight(node, tile[trees.slots()[node] + row]) ? 1 : 0);
        }
        nodes[row] = node;
      }
    }
  }

  private boolean goesRight(int node, int word) {
    int start = trees.setStarts()[node];
    int end = trees.setStarts()[node + 1];
    if (start == end) {
      return word > trees.thresholds()[node];
    }
    return word == Integer.MAX_VALUE
        || (word >= 0 && Arrays.binarySearch(trees.sets(), start, end, (int) Features.ofRank(word)) >= 0);
  }
}
