package dev.bellows.learn.trees.grow;

import dev.bellows.kernel.device.Device;
import dev.bellows.learn.data.Draws;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.team.Team;
import dev.bellows.learn.trees.bins.Bins;
import dev.bellows.learn.trees.bins.Cuts;
import dev.bellows.learn.trees.bins.Layout;
import dev.bellows.learn.trees.model.Tree;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Predicate;

/** Grows trees, in step with the team's other members. All get the same tree. */
public final class Grower implements AutoCloseable {
  private static final int USUAL_DEPTH = 8;

  /** The number of each row's leaf in the last tree. */
  public final int[] leaves;

  private final Team team;
  private final Growth growth;
  private final Layout layout;
  private final Gradients gradients;
  private final Shard shard;
  private final Histograms histograms;
  private final ColumnChoice columns;
  private final SplitFinder finder;

  /** May give a node another weight, once the rows' leaves are known. */
  public interface Refit {
    void apply(int[] leaves, double[] weights);
  }

  /** The check says whether a device may be trusted. */
  public Grower(
      Team team,
      Growth growth,
      Bins bins,
      Gradients gradients,
      Offloader offloader,
      Predicate<Device> check) {
    this.team = team;
    this.growth = growth;
    this.gradients = gradients;
    layout = bins.layout;
    leaves = new int[bins.rows.count()];
    shard = new Shard(bins, gradients, offloader, check);
    histograms = new Histograms(team, layout, shard);
    int firstOwn = layout.firstColumnOf(team.member(), team.size());
    columns =
        new ColumnChoice(
            growth, layout, firstOwn, layout.firstColumnOf(team.member() + 1, team.size()));
    finder = new SplitFinder(growth, layout, gradients, layout.firstBins[firstOwn]);
  }

  /** From the gradients as they are. The key seeds the samples of columns. */
  public Tree grow(int output, long key, Refit refit) {
    gradients.round();
    columns.startTree(key);
    startShard();
    Node root = new Node(null, key, gradients.gradientSum, gradients.hessianSum);
    expand(root);
    List<Node> nodes = root.list();
    shard.findLeaves(nodes, leaves);
    shard.endTree();
    double[] weights =
        nodes.stream()
            .mapToDouble(node -> finder.weight(node, node.gradient, node.hessian))
            .toArray();
    refit.apply(leaves, weights);
    Tree tree = Tree.blank(output, nodes.size());
    nodes.forEach(node -> describe(node, weights[node.number], tree));
    return tree;
  }

  @Override
  public void close() {
    shard.close();
  }

  private void startShard() {
    int depth = growth.maxDepth() == 0 ? USUAL_DEPTH : Math.min(growth.maxDepth(), 2 * USUAL_DEPTH);
    int splits = growth.maxLeaves() == 0 ? 1 << (depth - 1) : growth.maxLeaves();
    int steps = isOneByOne() ? splits : depth + splits / histograms.mostAtOnce();
    shard.startTree(steps, Math.max(1, splits / steps));
  }

  private boolean isOneByOne() {
    return growth.bestFirst() && growth.maxLeaves() > 0;
  }

  /**
   * With no limit on leaves, every order gives the same tree, and the deepest nodes go first, so
   * that few histograms are held.
   */
  private void expand(Node root) {
    Comparator<Node> byGain = Comparator.comparingDouble(node -> -node.split().gain());
    Comparator<Node> byDepth =
        Comparator.comparingInt(node -> growth.maxLeaves() == 0 ? -node.depth : node.depth);
    Queue<Node> open =
        new PriorityQueue<>((isOneByOne() ? byGain : byDepth).thenComparingInt(node -> node.birth));
    histograms.build(root, List.of(root));
    search(List.of(root), open);
    int room = growth.maxLeaves() == 0 ? Integer.MAX_VALUE : growth.maxLeaves() - 1;
    for (int made = 1; !open.isEmpty() && room > 0; ) {
      List<Node> parents = new ArrayList<>();
      int depth = open.element().depth;
      int most = isOneByOne() ? 1 : Math.min(room, histograms.mostAtOnce());
      while (parents.size() < most && !open.isEmpty() && open.element().depth == depth) {
        parents.add(divide(open.remove(), made));
        made += 2;
      }
      room -= parents.size();
      if (room > 0 && depth + 1 != growth.maxDepth()) {
        search(buildChildren(root, parents), open);
      }
      parents.forEach(histograms::release);
    }
    open.forEach(histograms::release);
  }

  private Node divide(Node node, int firstNumber) {
    Split split = node.split();
    Node left = new Node(node, Draws.of(node.key, 0), split.leftGradient(), split.leftHessian());
    Node right =
        new Node(
            node,
            Draws.of(node.key, 1),
            node.gradient - left.gradient,
            node.hessian - left.hessian);
    node.children = List.of(left, right);
    double middle =
        (finder.weight(node, left.gradient, left.hessian)
                + finder.weight(node, right.gradient, right.hessian))
            / 2;
    for (int side = 0; side < 2; side++) {
      Node child = node.children.get(side);
      int rise = growth.direction(split.feature()) * (2 * side - 1);
      child.lower = rise > 0 ? middle : node.lower;
      child.upper = rise < 0 ? middle : node.upper;
      child.birth = firstNumber + side;
    }
    return node;
  }

  /**
   * Sums the child with fewer rows, and subtracts for the other, if the parent's histogram was
   * kept.
   */
  private List<Node> buildChildren(Node root, List<Node> all) {
    List<Node> parents =
        all.stream().filter(parent -> parent.children.stream().anyMatch(finder::maySplit)).toList();
    long[] imbalances = team.sum(parents.stream().mapToLong(shard::imbalance).toArray());
    List<Node> built = new ArrayList<>();
    for (int i = 0; i < parents.size(); i++) {
      List<Node> children = parents.get(i).children;
      long excess =
          imbalances[i] != 0 ? imbalances[i] : children.get(0).hessian - children.get(1).hessian;
      built.addAll(
          parents.get(i).histogram == null ? children : List.of(children.get(excess > 0 ? 1 : 0)));
    }
    histograms.build(root, built);
    for (Node parent : parents) {
      if (parent.histogram != null) {
        int side = parent.children.get(0).histogram == null ? 1 : 0;
        histograms.subtract(parent, parent.children.get(side), parent.children.get(1 - side));
      }
    }
    return parents.stream().flatMap(parent -> parent.children.stream()).toList();
  }

  private void search(List<Node> nodes, Queue<Node> open) {
    List<LongBuffer> own =
        nodes.stream()
            .map(
                node ->
                    Split.encode(
                        finder.maySplit(node) ? finder.find(node, columns.of(node)) : null))
            .toList();
    List<List<LongBuffer>> found = team.exchangeParts(to -> own);
    for (int i = 0; i < nodes.size(); i++) {
      Node node = nodes.get(i);
      for (List<LongBuffer> ofMember : found) {
        Split split = Split.decode(ofMember.get(i));
        node.split = split != null && split.beats(node.split) ? split : node.split;
      }
      if (node.split != null) {
        open.add(node);
      }
      if (node.split == null || node.depth + 1 == growth.maxDepth() || !histograms.mayKeep()) {
        histograms.release(node);
      }
    }
  }

  private void describe(Node node, double weight, Tree tree) {
    int at = node.number;
    tree.weights()[at] = (float) weight;
    tree.covers()[at] = (float) (node.hessian * gradients.hessianUnit);
    if (node.isLeaf()) {
      tree.values()[at] = (float) (weight * growth.eta() / growth.parallelTrees());
      return;
    }
    Split split = node.split();
    Cuts cuts = layout.columns.get(split.column());
    tree.children()[at] = node.children.get(0).number;
    tree.features()[at] = split.feature();
    tree.gains()[at] = (float) Math.min(Float.MAX_VALUE, split.gain());
    tree.missingLeft()[at] = split.missingLeft();
    if (cuts.categorical()) {
      tree.categories()[at] = Arrays.stream(split.bins()).map(bin -> (int) cuts.low(bin)).toArray();
    } else {
      tree.values()[at] = split.bins()[0] == 0 ? -Float.MAX_VALUE : cuts.low(split.bins()[0]);
    }
  }
}
