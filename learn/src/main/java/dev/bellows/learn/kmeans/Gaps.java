package dev.bellows.learn.kmeans;

import dev.bellows.learn.neighbors.Points;
import java.util.Arrays;

/**
 * The distances between centres. One that is over twice a row's distance from the row's centre
 * cannot be nearer to it (Elkan, 2003).
 */
final class Gaps {
  static final int MOST_CENTRES = 512;

  private final int count;
  private final double[] distances;

  /** Each centre's place in a chain that always goes on to the nearest that is left. */
  private final int[] places;

  Gaps(Points centres) {
    count = centres.count();
    distances = new double[count * count];
    for (int one = 0; one < count; one++) {
      for (int other = 0; other < one; other++) {
        distances[one * count + other] =
            Math.sqrt(centres.squaredDistance(one, centres, other)) * (1 - Bounds.MARGIN);
        distances[other * count + one] = distances[one * count + other];
      }
    }
    places = new int[count];
    for (int place = 1, last = 0; place < count; place++) {
      last = nearestUnplaced(last);
      places[last] = place;
    }
  }

  /** Whether they rule out most centres for this row. */
  boolean help(Bounds bounds, int row) {
    int near = 0;
    for (int centre = 0; centre < count; centre++) {
      near += distances[bounds.nearest[row] * count + centre] <= 2 * bounds.uppers[row] ? 1 : 0;
    }
    return 2 * near < count;
  }

  /** Brings together the rows whose centres are near each other. */
  int[] arrange(Bounds bounds, int[] rows) {
    int[] next = new int[count + 1];
    for (int row : rows) {
      next[places[bounds.nearest[row]] + 1]++;
    }
    for (int place = 0; place < count; place++) {
      next[place + 1] += next[place];
    }
    int[] arranged = new int[rows.length];
    for (int row : rows) {
      arranged[next[places[bounds.nearest[row]]]++] = row;
    }
    return arranged;
  }

  /**
   * Lists the centres that may be the nearest of any of some rows, and gives how many they are.
   *
   * @param beyond gets, from its start, at most each row's distance to the other centres
   */
  int rivals(Bounds bounds, int[] rows, int first, int end, int[] rivals, double[] beyond) {
    Arrays.fill(rivals, 0);
    for (int start = first, stop = first; start < end; start = stop) {
      int centre = bounds.nearest[rows[start]];
      double reach = 0;
      for (; stop < end && bounds.nearest[rows[stop]] == centre; stop++) {
        reach = Math.max(reach, 2 * bounds.uppers[rows[stop]]);
      }
      double next = mark(centre, reach, rivals);
      for (int i = start; i < stop; i++) {
        beyond[i - first] = next - bounds.uppers[rows[i]];
      }
    }
    int listed = 0;
    for (int centre = 0; centre < count; centre++) {
      int marked = rivals[centre];
      rivals[listed] = centre;
      listed += marked;
    }
    return listed;
  }

  /** Marks the centres within reach of one, and gives the distance to the nearest of the others. */
  private double mark(int centre, double reach, int[] marks) {
    double next = Double.POSITIVE_INFINITY;
    for (int other = 0; other < count; other++) {
      double distance = distances[centre * count + other];
      if (distance <= reach) {
        marks[other] = 1;
      } else if (distance < next) {
        next = distance;
      }
    }
    return next;
  }

  /** The chain starts at centre 0. */
  private int nearestUnplaced(int centre) {
    int best = -1;
    for (int other = 1; other < count; other++) {
      if (places[other] == 0
          && (best < 0 || distances[centre * count + other] < distances[centre * count + best])) {
        best = other;
      }
    }
    return best;
  }
}
