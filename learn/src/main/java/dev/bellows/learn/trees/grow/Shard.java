package dev.bellows.learn.trees.grow;

import dev.bellows.engine.offload.Policy;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.TreeWork;
import dev.bellows.learn.data.Ints;
import dev.bellows.learn.device.Offloader;
import dev.bellows.learn.trees.bins.Bins;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/**
 * One member's rows. A device is told the whole tree at each step and keeps no state, so the CPU
 * can take over at any step.
 */
final class Shard {
  private static final double NANOS_FOR_A_BIN = 0.2;
  private static final double NANOS_FOR_A_ROW = 2;

  /** A row's gradient and leaf, and the sort that parts the rows. */
  private static final int WORKING_BYTES = 48;

  private final Bins bins;
  private final Gradients gradients;
  private final Parting parting;
  private final Summing summing;
  private final Offloader offloader;
  private final Predicate<Device> check;
  private Optional<Policy> policy = Optional.empty();
  private Optional<Device> used = Optional.empty();

  Shard(Bins bins, Gradients gradients, Offloader offloader, Predicate<Device> check) {
    this.bins = bins;
    this.gradients = gradients;
    this.offloader = offloader;
    this.check = check;
    parting = new Parting(bins, gradients);
    summing = new Summing(bins.rows);
  }

  /** The costs are of an average step, which the tree's size and order of growth decide. */
  void startTree(int steps, int nodesInAStep) {
    Offloader.Costs costs = costs(nodesInAStep);
    double share = Math.min(1, 8.0 / steps);
    policy =
        offloader.choose(
            bins.rows.count(),
            new Offloader.Costs(
                share * costs.cpuNanos(), costs.bytes(), costs.busBytes(), costs.fixedBytes()),
            check);
    used = policy.map(Policy::device).or(() -> used);
  }

  void endTree() {
    used.ifPresent(device -> gradients.limbs.forEach(device::forget));
  }

  void close() {
    endTree();
    used.ifPresent(device -> device.forget(bins.rows));
  }

  /**
   * How many more rows the left child has than the right; 0 where only a device has parted them.
   */
  long imbalance(Node parent) {
    if (policy.isPresent()) {
      return 0;
    }
    Node left = parent.children.get(0);
    parting.locate(left);
    return 2L * (left.end - left.first) - (parent.end - parent.first);
  }

  void sum(Node root, List<Node> leaves, List<long[]> histograms) {
    if (policy.isPresent() && sumOnDevice(policy.get(), root, leaves, histograms)) {
      return;
    }
    policy = Optional.empty();
    for (int i = 0; i < leaves.size(); i++) {
      Node leaf = leaves.get(i);
      parting.locate(leaf);
      summing.sum(parting.order, leaf.first, leaf.end, gradients, histograms.get(i));
    }
  }

  void findLeaves(List<Node> nodes, int[] leaves) {
    if (policy.isPresent()) {
      TreeWork.Routes routes = routes(nodes, leaf -> leaf.number);
      if (offloader.run(
          policy.get(),
          leaves.length,
          costs(0),
          (work, first, end) -> work.trees().leaves(bins.rows, first, end, routes),
          (part, first, end) -> System.arraycopy(part, 0, leaves, first, end - first))) {
        return;
      }
    }
    parting.findLeaves(nodes, leaves);
  }

  private boolean sumOnDevice(
      Policy chosen, Node root, List<Node> leaves, List<long[]> histograms) {
    TreeWork.Routes routes =
        routes(root.list(), leaf -> leaves.contains(leaf) ? leaves.indexOf(leaf) : leaves.size());
    return offloader.run(
        chosen,
        bins.rows.count(),
        costs(leaves.size()),
        (work, first, end) ->
            work.trees().histograms(bins.rows, first, end, gradients.limbs, routes, leaves.size()),
        (part, first, end) -> {
          for (int i = 0; i < leaves.size(); i++) {
            long[] histogram = histograms.get(i);
            for (int at = 0; at < histogram.length; at++) {
              histogram[at] = (first == 0 ? 0 : histogram[at]) + part[i * histogram.length + at];
            }
          }
        });
  }

  private TreeWork.Routes routes(List<Node> nodes, ToIntFunction<Node> numbers) {
    Ints words = new Ints();
    Ints sides = new Ints();
    for (Node node : nodes) {
      words.add(node.isLeaf() ? -1 : node.split().column());
      words.add(node.isLeaf() ? numbers.applyAsInt(node) : node.children.get(0).number);
      words.add(sides.size());
      if (!node.isLeaf()) {
        for (byte side : node.split().sides(bins.layout.columns.get(node.split().column()))) {
          sides.add(side);
        }
      }
    }
    return new TreeWork.Routes(words.toArray(), sides.toArray());
  }

  private Offloader.Costs costs(int histograms) {
    long bytes = bins.rows.bytes() / Math.max(1, bins.rows.count());
    return new Offloader.Costs(
        NANOS_FOR_A_ROW + NANOS_FOR_A_BIN * bytes,
        bytes + WORKING_BYTES,
        2,
        2L * Long.BYTES * bins.rows.bins() * histograms);
  }
}
