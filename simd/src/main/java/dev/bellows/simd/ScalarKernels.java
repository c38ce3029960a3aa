package dev.bellows.simd;

import java.util.Arrays;

/** The plain form of the kernels, and the end of a row that is too short for a vector. */
final class ScalarKernels implements DenseKernels {
  @Override
  public int tileSize() {
    return WIDEST_TILE;
  }

  @Override
  public int score(
      boolean products,
      float[] tiles,
      int tile,
      int width,
      float[] queries,
      int[] rows,
      float[] bars,
      float[] scores) {
    int reached = 0;
    for (int row = 0; row < QUERIES; row++) {
      for (int point = 0; point < WIDEST_TILE; point++) {
        float sum = tiles[tile + point];
        for (int feature = 0; feature < width; feature++) {
          float value = tiles[tile + (feature + 1) * WIDEST_TILE + point];
          sum +=
              products
                  ? value * queries[rows[row] + feature]
                  : -Math.abs(value - queries[rows[row] + feature]);
        }
        scores[row * WIDEST_TILE + point] = sum;
        reached |= sum >= bars[row] ? 1 << row : 0;
      }
    }
    return reached;
  }

  @Override
  public double gap(
      boolean squared,
      double[] points,
      int point,
      double[] lows,
      double[] highs,
      int box,
      int width) {
    return gapOf(squared, points, point, lows, highs, box, width);
  }

  @Override
  public void square(float[] rows, int count, int width, float[] squares) {
    Arrays.fill(squares, 0);
    for (int start = 0; start < count * width; start += width) {
      for (int one = 0; one < width; one++) {
        for (int other = 0; other < width; other++) {
          squares[one * width + other] += rows[start + one] * rows[start + other];
        }
      }
    }
  }

  @Override
  public void rank(
      float[] tile,
      int width,
      float[] queries,
      int[] rows,
      int number,
      float[] scores,
      float[] ranks) {
    score(true, tile, 0, width, queries, rows, new float[QUERIES], scores);
    for (int at = 0; at < QUERIES * WIDEST_TILE; at++) {
      int point = at % WIDEST_TILE;
      int row = at / WIDEST_TILE;
      if (scores[at] > ranks[point]) {
        ranks[WIDEST_TILE + point] = ranks[point];
        ranks[point] = scores[at];
        ranks[2 * WIDEST_TILE + point] = (float) number + row;
      } else if (scores[at] > ranks[WIDEST_TILE + point]) {
        ranks[WIDEST_TILE + point] = scores[at];
      }
    }
  }

  /** A number and its magnitude add up to twice its positive part, with no branch. */
  static double gapOf(
      boolean squared,
      double[] points,
      int point,
      double[] lows,
      double[] highs,
      int box,
      int width) {
    double sum = 0;
    for (int i = 0; i < width; i++) {
      double below = lows[box + i] - points[point + i];
      double above = points[point + i] - highs[box + i];
      double twice = (below + Math.abs(below)) + (above + Math.abs(above));
      sum += squared ? twice * twice : twice;
    }
    return sum * (squared ? 0.25 : 0.5);
  }
}
