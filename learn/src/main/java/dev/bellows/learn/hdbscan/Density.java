package dev.bellows.learn.hdbscan;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.neighbors.Index;
import java.io.Serializable;
import java.util.Arrays;

/**
 * All that is fitted: distinct points in their index's order, how many rows each stands for, their
 * core costs, and the spanning tree. Every clustering is derived from it.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Density(Index index, int[] counts, double[] cores, Edges tree)
    implements Serializable {
  /** Indexed points that are yet to be searched. */
  public record Indexed(Index index, int[] counts) implements Serializable {
    public static Indexed of(Distance distance, Distinct distinct) {
      int[] order = new int[distinct.counts().length];
      Index index = new Index(distance, distinct.points(), null, order);
      return new Indexed(index, Arrays.stream(order).map(row -> distinct.counts()[row]).toArray());
    }
  }

  public static Density fit(Indexed points, int samples, double alpha, Searches searches) {
    double[] cores = searches.coreCosts(samples);
    return new Density(
        points.index,
        points.counts,
        cores,
        Boruvka.span(points.index, cores, factor(points.index.distance, alpha), searches));
  }

  /** What a cost is multiplied by, when its distance is divided by alpha. */
  static double factor(Distance distance, double alpha) {
    return 1 / (distance == Distance.EUCLIDEAN ? alpha * alpha : alpha);
  }

  public double distanceOf(int edge) {
    return index.distance.ofCost(tree.weights()[edge]);
  }

  public double coreDistance(int point) {
    return index.distance.ofCost(cores[point]);
  }
}
