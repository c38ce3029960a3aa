package dev.bellows.learn.hdbscan;

import java.io.Serializable;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Single linkage. The first nodes are the points, and each edge of the tree, in order, adds one
 * that joins two.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Dendrogram(int[] lefts, int[] rights, int[] sizes) implements Serializable {
  /** Sizes count rows, and are for all nodes. The children are for each edge. */
  public static Dendrogram of(Density density) {
    int points = density.counts().length;
    Dendrogram result =
        new Dendrogram(
            new int[points - 1],
            new int[points - 1],
            Arrays.copyOf(density.counts(), 2 * points - 1));
    Sets sets = new Sets(points);
    int[] tops = IntStream.range(0, points).toArray();
    for (int edge = 0; edge < points - 1; edge++) {
      int from = density.tree().froms()[edge];
      int to = density.tree().tos()[edge];
      result.lefts[edge] = tops[sets.find(from)];
      result.rights[edge] = tops[sets.find(to)];
      result.sizes[points + edge] =
          result.sizes[result.lefts[edge]] + result.sizes[result.rights[edge]];
      tops[sets.join(from, to)] = points + edge;
    }
    return result;
  }
}
