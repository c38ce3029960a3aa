package dev.bellows.learn.trees.score;

import dev.bellows.learn.data.Features;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Tree;
import java.util.ArrayList;
import java.util.List;

/**
 * SHAP values, by the path-dependent algorithm of Lundberg, Erion and Lee (2018). For one thread.
 *
 * <p>A path lists the distinct features above a node. For each it has the share of the cover that
 * follows the path, and whether the row does; its weights are by the size of a set of those
 * features.
 */
public final class Contributions {
  private final List<Tree> trees;
  private final int outputs;
  private final int width;
  private final double[] expected;
  private final List<Path> paths = new ArrayList<>();

  public Contributions(Forest forest) {
    trees = forest.trees();
    outputs = forest.goal().outputs();
    width = forest.schema().width();
    expected = new double[outputs];
    trees.forEach(tree -> expected[tree.output()] += mean(tree));
  }

  /**
   * For each output, one for each feature, and last the bias, which includes the starting score.
   */
  public double[] of(Features features, int row, float[] startingScores) {
    double[] sums = new double[Math.multiplyExact(outputs, width + 1)];
    for (int output = 0; output < outputs; output++) {
      sums[output * (width + 1) + width] =
          expected[output] + startingScores[output * features.rows() + row];
    }
    for (Tree tree : trees) {
      path(0).size = 0;
      path(0).extend(-1, 1, true);
      visit(tree, 0, 0, features, row, sums);
    }
    return sums;
  }

  private void visit(Tree tree, int node, int depth, Features features, int row, double[] sums) {
    Path path = path(depth);
    if (tree.isLeaf(node)) {
      for (int i = 1; i < path.size; i++) {
        double change = (path.followed[i] ? 1 : 0) - path.shares[i];
        sums[tree.output() * (width + 1) + path.features[i]] +=
            path.unwind(i, false) * change * tree.values()[node];
      }
      return;
    }
    int feature = tree.features()[node];
    int earlier = path.indexOf(feature);
    double share = earlier < 0 ? 1 : path.shares[earlier];
    boolean followed = earlier < 0 || path.followed[earlier];
    if (earlier >= 0) {
      path.unwind(earlier, true);
    }
    int taken = tree.next(node, features.get(row, feature));
    for (int child = tree.children()[node]; child < tree.children()[node] + 2; child++) {
      double childShare = share * shareOf(tree, node, child);
      if (childShare > 0 || (followed && child == taken)) {
        path(depth + 1).copy(path).extend(feature, childShare, followed && child == taken);
        visit(tree, child, depth + 1, features, row, sums);
      }
    }
  }

  private Path path(int depth) {
    if (depth == paths.size()) {
      paths.add(new Path(depth + 1));
    }
    return paths.get(depth);
  }

  private static double shareOf(Tree tree, int node, int child) {
    return tree.covers()[node] > 0 ? (double) tree.covers()[child] / tree.covers()[node] : 0.5;
  }

  private static double mean(Tree tree) {
    double[] means = new double[tree.nodes()];
    for (int node = tree.nodes() - 1; node >= 0; node--) {
      int left = tree.children()[node];
      means[node] =
          tree.isLeaf(node)
              ? tree.values()[node]
              : shareOf(tree, node, left) * means[left]
                  + shareOf(tree, node, left + 1) * means[left + 1];
    }
    return means[0];
  }

  private static final class Path {
    final int[] features;
    final double[] shares;
    final boolean[] followed;
    final double[] weights;
    int size;

    Path(int capacity) {
      features = new int[capacity];
      shares = new double[capacity];
      followed = new boolean[capacity];
      weights = new double[capacity];
    }

    Path copy(Path other) {
      size = other.size;
      for (int i = 0; i < size; i++) {
        move(other, i, i);
        weights[i] = other.weights[i];
      }
      return this;
    }

    int indexOf(int feature) {
      int index = size - 1;
      while (index >= 0 && features[index] != feature) {
        index--;
      }
      return index;
    }

    void extend(int feature, double share, boolean follows) {
      int last = size++;
      features[last] = feature;
      shares[last] = share;
      followed[last] = follows;
      weights[last] = last == 0 ? 1 : 0;
      double step = 1.0 / size;
      for (int i = last - 1; i >= 0; i--) {
        weights[i + 1] += follows ? weights[i] * (i + 1) * step : 0;
        weights[i] *= share * (last - i) * step;
      }
    }

    /**
     * The sum of the weights as they were before one feature was added, which it may also remove.
     */
    double unwind(int index, boolean removes) {
      int last = size - 1;
      double carried = weights[last];
      double sum = 0;
      for (int i = last - 1; i >= 0; i--) {
        double part = shares[index] * (last - i) / size;
        double before = followed[index] ? carried * ((double) size / (i + 1)) : weights[i] / part;
        carried = weights[i] - before * part;
        sum += before;
        weights[i] = removes ? before : weights[i];
      }
      for (int i = index; removes && i < last; i++) {
        move(this, i + 1, i);
      }
      size = removes ? last : size;
      return sum;
    }

    private void move(Path source, int from, int to) {
      features[to] = source.features[from];
      shares[to] = source.shares[from];
      followed[to] = source.followed[from];
    }
  }
}
