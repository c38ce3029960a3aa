package dev.bellows.learn.neighbors;

import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.learn.device.Offloader;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.Predicate;

/**
 * One of Borůvka's rounds, for some of an index's points, which must be distinct: each one's
 * lightest edge to another component. Edges are ordered by weight, then by their own cost, then by
 * their ends.
 */
public final class LightestEdges implements Serializable {
  private static final long serialVersionUID = 1;

  public final int[] points;

  /**
   * Each point's edge. Where it has no other end, -1, its edges all weigh more than this weight.
   */
  public final int[] ends;

  public final double[] weights;
  public final double[] costs;

  /** Edges heavier than a point's weight here are of no use. */
  public LightestEdges(int[] points, double[] weights) {
    this.points = points;
    this.weights = weights;
    ends = new int[points.length];
    costs = new double[points.length];
    Arrays.fill(ends, -1);
    Arrays.fill(costs, Double.POSITIVE_INFINITY);
  }

  /**
   * The check says whether a device may be trusted. {@code checkCancelled} is called now and then.
   */
  public void search(
      Index index,
      NeighborWork.Graph graph,
      Offloader offloader,
      Predicate<Device> check,
      Runnable checkCancelled) {
    Offloader.Costs each = index.costs(24);
    int[] done = {0};
    offloader
        .choose(points.length, each, check)
        .ifPresent(
            policy -> {
              offloader.run(
                  policy,
                  points.length,
                  each,
                  (work, first, end) ->
                      work.neighbors()
                          .lightestEdges(
                              index.cloud(), graph, Arrays.copyOfRange(points, first, end)),
                  (found, first, end) -> {
                    for (int i = first; i < end; i++) {
                      weights[i] = Double.longBitsToDouble(found[3 * (i - first)]);
                      costs[i] = Double.longBitsToDouble(found[3 * (i - first) + 1]);
                      ends[i] = (int) found[3 * (i - first) + 2];
                    }
                    done[0] = end;
                  });
              policy.device().forget(graph);
            });
    if (done[0] < points.length) {
      new OnCpu(index, graph).searchFrom(done[0], checkCancelled);
    }
  }

  private final class OnCpu extends Search {
    private final double[] cores;
    private final int[] components;
    private final double factor;

    // For each node: the component of all its points, or -1, and their least core cost.
    private final int[] owners;
    private final double[] leastCores;

    /** The lightest edge that each component is known to have. */
    private final double[] known;

    // Of the queries in hand.
    private final int[] rows;
    private final int[] ownComponents;

    OnCpu(Index index, NeighborWork.Graph graph) {
      super(index, Integer.MAX_VALUE);
      cores = graph.cores();
      components = graph.components();
      factor = graph.factor();
      owners = new int[index.tree.nodes()];
      leastCores = new double[owners.length];
      known = new double[components.length];
      Arrays.fill(known, Double.POSITIVE_INFINITY);
      rows = new int[together];
      ownComponents = new int[together];
      for (int node = owners.length - 1; node >= 0; node--) {
        summarise(node);
      }
    }

    private void summarise(int node) {
      int left = index.tree.children[node];
      int first = left == 0 ? index.tree.firsts[node] : left;
      int[] parts = left == 0 ? components : owners;
      double[] partCores = left == 0 ? cores : leastCores;
      int owner = parts[first];
      double least = partCores[first];
      for (int i = first + 1; i < (left == 0 ? index.tree.ends[node] : left + 2); i++) {
        owner = parts[i] == owner ? owner : -1;
        least = partCores[i] < least ? partCores[i] : least;
      }
      owners[node] = owner;
      leastCores[node] = least;
    }

    void searchFrom(int firstRow, Runnable checkCancelled) {
      int[] chunk = new int[together];
      for (int row = firstRow; row < points.length; ) {
        checkCancelled.run();
        int count = 0;
        for (; row < points.length && count < together; row++) {
          int component = components[points[row]];
          weights[row] = Math.min(weights[row], known[component]);
          if (cores[points[row]] <= weights[row]) {
            rows[count] = row;
            ownComponents[count] = component;
            limits[count] = limitOf(weights[row]);
            chunk[count++] = points[row];
          }
        }
        run(index.points.select(chunk, 0, count));
      }
    }

    private double limitOf(double weight) {
      return Math.nextUp(weight / factor * (1 + 0x1p-50));
    }

    @Override
    void offer(int query, int point) {
      int row = rows[query];
      if (components[point] == ownComponents[query] || cores[point] > weights[row]) {
        return;
      }
      double cost = cost(query, point);
      if (cost > limits[query]) {
        return;
      }
      double weight = Math.max(cost * factor, Math.max(cores[point], cores[points[row]]));
      if (weight < weights[row]
          || (weight == weights[row]
              && (cost < costs[row] || (cost == costs[row] && point < ends[row])))) {
        weights[row] = weight;
        costs[row] = cost;
        ends[row] = point;
        limits[query] = weight == cores[points[row]] ? cost : limitOf(weight);
        known[ownComponents[query]] = Math.min(known[ownComponents[query]], weight);
      }
    }

    @Override
    boolean skips(int query, int node) {
      return owners[node] == ownComponents[query] || leastCores[node] > weights[rows[query]];
    }

    @Override
    int copies() {
      return 1;
    }
  }
}
