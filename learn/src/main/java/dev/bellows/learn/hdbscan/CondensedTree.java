package dev.bellows.learn.hdbscan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/**
 * The clusters of at least some size, as the density rises. A density is 1 over a distance. Cluster
 * 0 is the root, and children come after their parents.
 */
public final class CondensedTree implements Serializable {
  private static final long serialVersionUID = 1;

  /** For each point, the cluster that it falls out of, and at which density. */
  public final int[] homes;

  public final double[] exits;

  public final List<Cluster> clusters = new ArrayList<>();

  /**
   * Stands for a distance of zero: twice the greatest other density, so that no sum is infinite.
   */
  final double densest;

  /** One of them. */
  public static final class Cluster implements Serializable {
    private static final long serialVersionUID = 1;

    public final int parent;
    public final int size;
    public final double birth;

    /** The density at which its last rows leave it, or it splits. */
    double death;

    /** The sum, over its rows, of the density that each spends in it. */
    double stability;

    boolean isLeaf = true;

    Cluster(int parent, int size, double birth) {
      this.parent = parent;
      this.size = size;
      this.birth = birth;
    }

    void lose(int rows, double density) {
      stability += (density - birth) * rows;
      death = Math.max(death, density);
    }
  }

  public CondensedTree(Density density, int leastSize) {
    int points = density.counts().length;
    DoubleStream distances =
        DoubleStream.concat(
            IntStream.range(0, points - 1).mapToDouble(density::distanceOf),
            IntStream.range(0, points).mapToDouble(density::coreDistance));
    densest = Math.min(1e290, 2 / distances.filter(distance -> distance > 0).min().orElse(1));
    Dendrogram dendrogram = Dendrogram.of(density);
    int[] owners = new int[2 * points - 1];
    double[] fallen = new double[owners.length];
    clusters.add(new Cluster(-1, dendrogram.sizes()[owners.length - 1], 0));
    for (int edge = points - 2; edge >= 0; edge--) {
      divide(dendrogram, edge, densityAt(density.distanceOf(edge)), leastSize, owners, fallen);
    }
    homes = Arrays.copyOf(owners, points);
    exits = Arrays.copyOf(fallen, points);
    for (int point = 0; point < points; point++) {
      // A point with enough copies is a cluster by itself, up to its core distance.
      exits[point] = exits[point] > 0 ? exits[point] : densityAt(density.coreDistance(point));
      clusters.get(homes[point]).lose(density.counts()[point], exits[point]);
    }
  }

  double densityAt(double distance) {
    return Math.min(densest, 1 / distance);
  }

  /** A node that is still in its cluster has fallen at 0. */
  private void divide(
      Dendrogram dendrogram,
      int edge,
      double density,
      int leastSize,
      int[] owners,
      double[] fallen) {
    int node = dendrogram.lefts().length + 1 + edge;
    int[] sizes = dendrogram.sizes();
    boolean splits =
        fallen[node] == 0
            && Math.min(sizes[dendrogram.lefts()[edge]], sizes[dendrogram.rights()[edge]])
                >= leastSize;
    for (int side = 0; side < 2; side++) {
      int child = side == 0 ? dendrogram.lefts()[edge] : dendrogram.rights()[edge];
      owners[child] = splits ? clusters.size() : owners[node];
      fallen[child] = fallen[node] == 0 && sizes[child] < leastSize ? density : fallen[node];
      if (splits) {
        clusters.add(new Cluster(owners[node], sizes[child], density));
        clusters.get(owners[node]).lose(sizes[child], density);
        clusters.get(owners[node]).isLeaf = false;
      }
    }
  }
}
