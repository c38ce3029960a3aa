package dev.bellows.learn.kmeans;

import dev.bellows.learn.neighbors.Points;
import java.util.Arrays;

/** Each row's nearest centre, with Hamerly's bounds. */
final class Bounds {
  /** Keeps the bounds' own rounding from deciding. */
  static final double MARGIN = 1e-9;

  private static final int VALUES_IN_A_LINE = 8;

  /** Keeps the compiler from dropping the reads. */
  long fetched;

  final int[] nearest;

  /** At least the distance to that centre. */
  final double[] uppers;

  /** At most the distance to any other. */
  private final double[] lowers;

  Bounds(int rows) {
    nearest = new int[rows];
    uppers = new double[rows];
    lowers = new double[rows];
  }

  void set(int row, int centre, double upper, double lower) {
    nearest[row] = centre;
    uppers[row] = upper * (1 + MARGIN);
    lowers[row] = lower * (1 - MARGIN);
  }

  int[] allRows() {
    int[] rows = new int[nearest.length];
    Arrays.setAll(rows, row -> row);
    return rows;
  }

  /** Brings rows into the cache in order, which memory serves much faster than any other. */
  void fetch(Points all, int[] rows) {
    long bits = 0;
    for (int row : rows) {
      for (int at = row * all.width(); at < (row + 1) * all.width(); at += VALUES_IN_A_LINE) {
        bits ^= Double.doubleToRawLongBits(all.values()[at]);
      }
    }
    fetched = bits;
  }

  /**
   * Allows for the centres' moves, and gives the rows whose centres may no longer be the nearest.
   */
  int[] widen(double[] drifts) {
    double farthest = Arrays.stream(drifts).max().orElseThrow();
    int[] rows = new int[nearest.length];
    int count = 0;
    for (int row = 0; row < nearest.length; row++) {
      uppers[row] += drifts[nearest[row]];
      lowers[row] -= farthest;
      rows[count] = row;
      count += uppers[row] < lowers[row] ? 0 : 1;
    }
    return Arrays.copyOf(rows, count);
  }
}
