package dev.bellows.simd;

/**
 * Arithmetic on dense rows, with the Vector API where the JVM has it. Sums may be in any order, so
 * results differ between processors by rounding.
 */
public interface DenseKernels {
  /** The rows that are scored together. */
  int QUERIES = 4;

  /** Every tile's size divides this. */
  int WIDEST_TILE = 48;

  /** In floats. */
  int WIDEST_VECTOR = 16;

  DenseKernels FASTEST = choose();

  /**
   * How many points lie side by side in a tile: first a bias for each, and then each feature of
   * all.
   */
  int tileSize();

  /**
   * Scores four rows against a tile's points: the bias, plus the products of their features, or
   * else less the absolute differences. Gives a bit for each row that has a score at or above its
   * bar.
   *
   * @param rows where each starts in {@code queries}
   * @param scores gets the tile's scores for each row in turn
   */
  int score(
      boolean products,
      float[] tiles,
      int tile,
      int width,
      float[] queries,
      int[] rows,
      float[] bars,
      float[] scores);

  /**
   * The sum, over a point's features, of its distance outside a box's bounds, or of the squares of
   * those.
   */
  double gap(
      boolean squared,
      double[] points,
      int point,
      double[] lows,
      double[] highs,
      int box,
      int width);

  /**
   * Sets {@code squares} to the sum of the first rows' outer products.
   *
   * @param width a multiple of {@link #WIDEST_VECTOR}
   */
  void square(float[] rows, int count, int width, float[] squares);

  /**
   * Scores four rows against one tile by their products, and lets them vie for each of its points.
   *
   * @param number that of the first row, from which the others count on
   * @param ranks holds the points' [best scores][second best][the numbers of the best]
   */
  void rank(
      float[] tile,
      int width,
      float[] queries,
      int[] rows,
      int number,
      float[] scores,
      float[] ranks);

  private static DenseKernels choose() {
    if (ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent()
        && VectorKernels.isFast()) {
      return new VectorKernels();
    }
    System.getLogger(DenseKernels.class.getName())
        .log(
            System.Logger.Level.INFO,
            "Bellows uses no SIMD: that needs --add-modules=jdk.incubator.vector, the optimising compiler, and fused multiply-add");
    return new ScalarKernels();
  }
}
