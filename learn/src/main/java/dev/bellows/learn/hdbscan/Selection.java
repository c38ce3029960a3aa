package dev.bellows.learn.hdbscan;

import java.io.Serializable;
import java.util.List;

/**
 * Which clusters of the condensed tree become labels, by scikit-learn's rules. A greatest size of 0
 * is none.
 */
public record Selection(
    int leastSize, boolean leaves, double epsilon, int greatestSize, boolean allowsSingle)
    implements Serializable {
  /** For each cluster, the chosen one that it is or lies in, or -1. */
  int[] choose(List<CondensedTree.Cluster> clusters) {
    int[] owners = withinChosen(clusters, leaves ? leavesOf(clusters) : byExcessOfMass(clusters));
    if (epsilon == 0) {
      return owners;
    }
    // A cluster that was born below epsilon gives way to its first ancestor that was not.
    int[] risen = new int[owners.length];
    boolean[] chosen = new boolean[owners.length];
    for (int id = 0; id < owners.length; id++) {
      int parent = clusters.get(id).parent;
      boolean stays =
          id == 0 || 1 / clusters.get(id).birth > epsilon || (parent == 0 && !allowsSingle);
      risen[id] = stays ? id : risen[parent];
      chosen[1 / clusters.get(id).birth >= epsilon ? id : risen[id]] |= owners[id] == id;
    }
    return withinChosen(clusters, chosen);
  }

  private boolean[] leavesOf(List<CondensedTree.Cluster> clusters) {
    boolean[] chosen = new boolean[clusters.size()];
    for (int id = 0; id < chosen.length; id++) {
      chosen[id] = clusters.get(id).isLeaf && mayChoose(id, clusters.get(id));
    }
    return chosen;
  }

  private boolean[] byExcessOfMass(List<CondensedTree.Cluster> clusters) {
    boolean[] chosen = new boolean[clusters.size()];
    double[] below = new double[chosen.length];
    for (int id = chosen.length - 1; id >= 0; id--) {
      CondensedTree.Cluster cluster = clusters.get(id);
      chosen[id] =
          cluster.stability >= below[id]
              && mayChoose(id, cluster)
              && (greatestSize == 0 || cluster.size <= greatestSize);
      if (id > 0) {
        below[cluster.parent] += chosen[id] ? cluster.stability : below[id];
      }
    }
    return chosen;
  }

  private boolean mayChoose(int id, CondensedTree.Cluster cluster) {
    return id > 0 || (allowsSingle && cluster.size >= leastSize);
  }

  private static int[] withinChosen(List<CondensedTree.Cluster> clusters, boolean[] chosen) {
    int[] owners = new int[chosen.length];
    for (int id = 0; id < owners.length; id++) {
      int above = id == 0 ? -1 : owners[clusters.get(id).parent];
      owners[id] = above < 0 && chosen[id] ? id : above;
    }
    return owners;
  }
}
