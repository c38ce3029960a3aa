package dev.bellows.learn.hdbscan;

import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Flat clusters of the fitted points, with what it takes to place others among them.
 *
 * @param labels of each point; -1 is noise
 * @param exits the density up to which each point stays in the hierarchy
 * @param peaks the greatest density of any point below the cluster that each point leaves
 * @param entries for each label, the density that a new point must reach
 * @param cores for each label, the density from which membership is certain
 * @param persistence for each label, its stability over its size and the greatest density
 */
@SuppressWarnings("ArrayRecordComponent")
public record Labelling(
    int[] labels,
    double[] exits,
    double[] peaks,
    double[] entries,
    double[] cores,
    double[] persistence)
    implements Serializable {
  public static final int NOISE = -1;

  public static Labelling of(CondensedTree tree, Selection selection) {
    List<CondensedTree.Cluster> clusters = tree.clusters;
    int[] owners = selection.choose(clusters);
    int[] chosen = IntStream.range(0, owners.length).filter(id -> owners[id] == id).toArray();
    double[] peaks = clusters.stream().mapToDouble(cluster -> cluster.death).toArray();
    for (int id = peaks.length - 1; id > 0; id--) {
      peaks[clusters.get(id).parent] = Math.max(peaks[clusters.get(id).parent], peaks[id]);
    }
    // The root holds all rows, so as a cluster it takes only the densest, or those within epsilon.
    double rootEntry = selection.epsilon() > 0 ? 1 / selection.epsilon() : clusters.get(0).death;
    double[] entries =
        Arrays.stream(chosen)
            .mapToDouble(id -> id == 0 ? rootEntry : clusters.get(id).birth)
            .toArray();
    int[] labelOf =
        Arrays.stream(owners)
            .map(owner -> owner < 0 ? NOISE : Arrays.binarySearch(chosen, owner))
            .toArray();
    int[] labels = new int[tree.homes.length];
    Arrays.setAll(
        labels,
        point ->
            owners[tree.homes[point]] == 0 && tree.exits[point] < rootEntry
                ? NOISE
                : labelOf[tree.homes[point]]);
    return new Labelling(
        labels,
        tree.exits,
        Arrays.stream(tree.homes).mapToDouble(home -> peaks[home]).toArray(),
        entries,
        Arrays.stream(chosen).mapToDouble(id -> clusters.get(id).death).toArray(),
        Arrays.stream(chosen)
            .mapToObj(clusters::get)
            .mapToDouble(cluster -> cluster.stability / cluster.size / peaks[0])
            .toArray());
  }

  /** DBSCAN* at a distance: the components, of at least some rows, that the shorter edges make. */
  public Labelling cutAt(Density density, double distance, int leastSize) {
    Sets sets = new Sets(labels.length);
    for (int edge = 0;
        edge < density.tree().count() && density.distanceOf(edge) < distance;
        edge++) {
      sets.join(density.tree().froms()[edge], density.tree().tos()[edge]);
    }
    int[] sizes = new int[labels.length];
    for (int point = 0; point < labels.length; point++) {
      sizes[sets.find(point)] +=
          density.coreDistance(point) < distance ? density.counts()[point] : 0;
    }
    int[] flat = new int[labels.length];
    int count = 0;
    for (int point = 0; point < labels.length; point++) {
      flat[point] =
          sets.find(point) < point
              ? flat[sets.find(point)]
              : sizes[point] >= leastSize ? count++ : NOISE;
    }
    double[] needed = new double[count];
    Arrays.fill(needed, Math.nextUp(1 / distance));
    return new Labelling(flat, exits, peaks, needed, new double[count], new double[count]);
  }

  /** Of a point with this label that stays up to this density. */
  double probability(int label, double density) {
    return label == NOISE ? 0 : density >= cores[label] ? 1 : density / cores[label];
  }

  /** GLOSH, for a point that leaves the same cluster as a fitted one. */
  double outlierScore(int fitted, double density) {
    return (peaks[fitted] - density) / peaks[fitted];
  }
}
