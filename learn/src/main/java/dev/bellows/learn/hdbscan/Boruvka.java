package dev.bellows.learn.hdbscan;

import dev.bellows.learn.neighbors.Index;
import dev.bellows.learn.neighbors.LightestEdges;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The exact minimum spanning tree of mutual reachability. In each round every component takes its
 * lightest edge. A point searches again only once its own edge has come to lie inside its
 * component, and only if its next could be the component's lightest.
 */
public final class Boruvka {
  private final Index index;
  private final double[] cores;
  private final double factor;
  private final Sets sets;
  private final Edges tree;

  /** Each point's last edge. Its weight stays a lower bound on the point's later ones. */
  private final Edges own;

  private final int[] components;
  private int edges;

  private Boruvka(Index index, double[] cores, double factor) {
    this.index = index;
    this.cores = cores;
    this.factor = factor;
    sets = new Sets(cores.length);
    tree = Edges.blank(cores.length - 1);
    own = Edges.blank(cores.length);
    components = new int[cores.length];
    System.arraycopy(cores, 0, own.weights(), 0, cores.length);
  }

  /** In ascending order. An edge's own cost is multiplied by the factor. */
  public static Edges span(Index index, double[] cores, double factor, Searches searches) {
    Boruvka boruvka = new Boruvka(index, cores, factor);
    while (boruvka.edges < cores.length - 1) {
      boruvka.round(searches);
    }
    return boruvka.tree.sorted();
  }

  private void round(Searches searches) {
    int count = 0;
    for (int point = 0; point < components.length; point++) {
      int name = sets.find(point);
      components[point] = name == point ? count++ : components[name];
    }
    double[] useful = upperBounds(count);
    int[] asking =
        IntStream.range(0, cores.length)
            .filter(point -> !isOpen(point) && own.weights()[point] <= useful[components[point]])
            .toArray();
    for (LightestEdges found :
        searches.lightestEdges(
            components,
            factor,
            asking,
            Arrays.stream(asking).mapToDouble(point -> useful[components[point]]).toArray())) {
      for (int i = 0; i < found.points.length; i++) {
        int point = found.points[i];
        boolean none = found.ends[i] < 0;
        own.set(
            point,
            point,
            none ? point : found.ends[i],
            none ? Math.max(own.weights()[point], found.weights[i]) : found.weights[i],
            found.costs[i]);
      }
    }
    joinByLightest(count);
  }

  /** Whether a point's edge leads to another component. */
  private boolean isOpen(int point) {
    return components[own.froms()[point]] != components[own.tos()[point]];
  }

  /** From the edges that are still open, and else from neighbours in the index's order. */
  private double[] upperBounds(int count) {
    double[] bounds = new double[count];
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    int width = index.points.width();
    for (int point = 0; point < cores.length; point++) {
      if (isOpen(point)) {
        lower(bounds, own.froms()[point], own.tos()[point], own.weights()[point]);
      }
      if (point > 0 && components[point] != components[point - 1]) {
        double cost =
            index.distance.cost(
                index.points.values(),
                point * width,
                index.points.values(),
                (point - 1) * width,
                width);
        lower(
            bounds,
            point,
            point - 1,
            Math.max(cost * factor, Math.max(cores[point], cores[point - 1])));
      }
    }
    return bounds;
  }

  private void lower(double[] bounds, int one, int other, double weight) {
    bounds[components[one]] = Math.min(bounds[components[one]], weight);
    bounds[components[other]] = Math.min(bounds[components[other]], weight);
  }

  private void joinByLightest(int count) {
    int[] lightest = new int[count];
    Arrays.fill(lightest, -1);
    for (int point = 0; point < cores.length; point++) {
      int best = lightest[components[point]];
      if (isOpen(point) && (best < 0 || own.compare(point, best) < 0)) {
        lightest[components[point]] = point;
      }
    }
    for (int point : lightest) {
      if (sets.join(own.froms()[point], own.tos()[point]) >= 0) {
        tree.copy(edges++, own, point);
      }
    }
  }
}
