package dev.bellows.learn.hdbscan;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Edges between distinct points, each with its lesser end first. Weights are costs, not yet
 * distances.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Edges(int[] froms, int[] tos, double[] weights, double[] costs)
    implements Serializable {
  static Edges blank(int count) {
    return new Edges(new int[count], new int[count], new double[count], new double[count]);
  }

  public int count() {
    return froms.length;
  }

  void set(int edge, int one, int other, double weight, double cost) {
    froms[edge] = Math.min(one, other);
    tos[edge] = Math.max(one, other);
    weights[edge] = weight;
    costs[edge] = cost;
  }

  void copy(int edge, Edges source, int from) {
    set(edge, source.froms[from], source.tos[from], source.weights[from], source.costs[from]);
  }

  /**
   * The rule for ties: of equal weights, the shorter edge comes first, and then the one with lesser
   * ends.
   */
  int compare(int one, int other) {
    int order = Double.compare(weights[one], weights[other]);
    order = order != 0 ? order : Double.compare(costs[one], costs[other]);
    order = order != 0 ? order : Integer.compare(froms[one], froms[other]);
    return order != 0 ? order : Integer.compare(tos[one], tos[other]);
  }

  /** Sorts by the weights' leading bits, and then each run that they leave open. */
  Edges sorted() {
    long[] keys = new long[count()];
    Arrays.setAll(
        keys, edge -> (Double.doubleToRawLongBits(weights[edge]) & -Distinct.MAX_ROWS) | edge);
    Arrays.sort(keys);
    Edges sorted = blank(count());
    List<Integer> run = new ArrayList<>();
    for (int i = 0; i < keys.length; i++) {
      run.add((int) keys[i] & (Distinct.MAX_ROWS - 1));
      if (i + 1 == keys.length || (keys[i] ^ keys[i + 1]) >= Distinct.MAX_ROWS) {
        run.sort(this::compare);
        for (int at = 0; at < run.size(); at++) {
          sorted.copy(i + 1 - run.size() + at, this, run.get(at));
        }
        run.clear();
      }
    }
    return sorted;
  }
}
