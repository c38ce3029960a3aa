package dev.bellows.simd;

import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorMask;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * The kernels in the Vector API. Vectors stay in registers only within one method, so these are
 * long.
 */
final class VectorKernels implements DenseKernels {
  /**
   * The species of MLlib's BLAS. Once a JVM has used two, its compiler boxes vectors, which is ten
   * times slower.
   */
  private static final VectorSpecies<Float> FLOATS =
      FloatVector.SPECIES_MAX.length() > WIDEST_VECTOR
          ? FloatVector.SPECIES_512
          : FloatVector.SPECIES_MAX;

  private static final VectorSpecies<Double> DOUBLES = FLOATS.withLanes(double.class);
  private static final int LANES = FLOATS.length();
  private static final int TILE = 3 * LANES;

  /** Vectors that the JVM has to emulate are a hundred times slower than plain code. */
  static boolean isFast() {
    try {
      HotSpotDiagnosticMXBean options =
          ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
      return LANES >= 4
          && options.getVMOption("UseFMA").getValue().equals("true")
          && options.getVMOption("TieredStopAtLevel").getValue().equals("4");
    } catch (IllegalArgumentException | LinkageError notHotSpot) {
      return false;
    }
  }

  @Override
  public int tileSize() {
    return TILE;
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
    if (products) {
      multiply(tiles, tile, width, queries, rows, scores);
    } else {
      for (int row = 0; row < QUERIES; row++) {
        subtract(tiles, tile, width, queries, rows[row], scores, row * TILE);
      }
    }
    int reached = 0;
    for (int row = 0; row < QUERIES; row++) {
      reached |= reaches(scores, row * TILE, bars[row]) ? 1 << row : 0;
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
    int whole = DOUBLES.loopBound(width);
    double rest =
        ScalarKernels.gapOf(
            squared, points, point + whole, lows, highs, box + whole, width - whole);
    return whole == 0 ? rest : rest + wholeGap(squared, points, point, lows, highs, box, whole);
  }

  @Override
  public void square(float[] rows, int count, int width, float[] squares) {

    for (int one = 0; one < width; one += 4) {
      for (int other = 0; other < width; other += LANES) {
        squareFourRows(rows, count * width, width, one, other, squares);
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
    multiply(tile, 0, width, queries, rows, scores);
    for (int point = 0; point < TILE; point += LANES) {
      keepBest(scores, point, number, ranks);
    }
  }

  private static void keepBest(float[] scores, int point, int number, float[] ranks) {
    FloatVector best = FloatVector.fromArray(FLOATS, ranks, point);
    FloatVector second = FloatVector.fromArray(FLOATS, ranks, TILE + point);
    FloatVector numbers = FloatVector.fromArray(FLOATS, ranks, 2 * TILE + point);
    for (int row = 0; row < QUERIES; row++) {
      FloatVector score = FloatVector.fromArray(FLOATS, scores, row * TILE + point);
      VectorMask<Float> wins = score.compare(VectorOperators.GT, best);
      FloatVector beaten = score.blend(best, wins);
      second = second.blend(beaten, beaten.compare(VectorOperators.GT, second));
      best = best.blend(score, wins);
      numbers = numbers.blend(FloatVector.broadcast(FLOATS, (float) (number + row)), wins);
    }
    best.intoArray(ranks, point);
    second.intoArray(ranks, TILE + point);
    numbers.intoArray(ranks, 2 * TILE + point);
  }

  private static void squareFourRows(
      float[] rows, int end, int width, int one, int other, float[] squares) {
    FloatVector first = FloatVector.zero(FLOATS);
    FloatVector second = first;
    FloatVector third = first;
    FloatVector fourth = first;
    for (int start = 0; start < end; start += width) {
      FloatVector values = FloatVector.fromArray(FLOATS, rows, start + other);
      first = values.fma(FloatVector.broadcast(FLOATS, rows[start + one]), first);
      second = values.fma(FloatVector.broadcast(FLOATS, rows[start + one + 1]), second);
      third = values.fma(FloatVector.broadcast(FLOATS, rows[start + one + 2]), third);
      fourth = values.fma(FloatVector.broadcast(FLOATS, rows[start + one + 3]), fourth);
    }
    first.intoArray(squares, one * width + other);
    second.intoArray(squares, (one + 1) * width + other);
    third.intoArray(squares, (one + 2) * width + other);
    fourth.intoArray(squares, (one + 3) * width + other);
  }

  private static double wholeGap(
      boolean squared,
      double[] points,
      int point,
      double[] lows,
      double[] highs,
      int box,
      int width) {
    DoubleVector squares = DoubleVector.zero(DOUBLES);
    DoubleVector sums = squares;
    for (int i = 0; i < width; i += DOUBLES.length()) {
      DoubleVector values = DoubleVector.fromArray(DOUBLES, points, point + i);
      DoubleVector below = DoubleVector.fromArray(DOUBLES, lows, box + i).sub(values);
      DoubleVector above = values.sub(DoubleVector.fromArray(DOUBLES, highs, box + i));
      DoubleVector twice = below.add(below.abs()).add(above.add(above.abs()));
      squares = twice.fma(twice, squares);
      sums = sums.add(twice);
    }
    return squared
        ? squares.reduceLanes(VectorOperators.ADD) / 4
        : sums.reduceLanes(VectorOperators.ADD) / 2;
  }

  private static boolean reaches(float[] scores, int at, float bar) {
    return FloatVector.fromArray(FLOATS, scores, at)
        .compare(VectorOperators.GE, bar)
        .or(FloatVector.fromArray(FLOATS, scores, at + LANES).compare(VectorOperators.GE, bar))
        .or(FloatVector.fromArray(FLOATS, scores, at + 2 * LANES).compare(VectorOperators.GE, bar))
        .anyTrue();
  }

  private static void subtract(
      float[] tiles, int tile, int width, float[] queries, int row, float[] scores, int to) {
    FloatVector left = FloatVector.fromArray(FLOATS, tiles, tile);
    FloatVector middle = FloatVector.fromArray(FLOATS, tiles, tile + LANES);
    FloatVector right = FloatVector.fromArray(FLOATS, tiles, tile + 2 * LANES);
    for (int feature = 0; feature < width; feature++) {
      int at = tile + (feature + 1) * TILE;
      FloatVector value = FloatVector.broadcast(FLOATS, queries[row + feature]);
      left = left.sub(FloatVector.fromArray(FLOATS, tiles, at).sub(value).abs());
      middle = middle.sub(FloatVector.fromArray(FLOATS, tiles, at + LANES).sub(value).abs());
      right = right.sub(FloatVector.fromArray(FLOATS, tiles, at + 2 * LANES).sub(value).abs());
    }
    left.intoArray(scores, to);
    middle.intoArray(scores, to + LANES);
    right.intoArray(scores, to + 2 * LANES);
  }

  private static void multiply(
      float[] tiles, int tile, int width, float[] queries, int[] rows, float[] scores) {
    int first = rows[0];
    int second = rows[1];
    int third = rows[2];
    int fourth = rows[3];
    FloatVector firstLeft = FloatVector.fromArray(FLOATS, tiles, tile);
    FloatVector firstMiddle = FloatVector.fromArray(FLOATS, tiles, tile + LANES);
    FloatVector firstRight = FloatVector.fromArray(FLOATS, tiles, tile + 2 * LANES);
    FloatVector secondLeft = firstLeft;
    FloatVector secondMiddle = firstMiddle;
    FloatVector secondRight = firstRight;
    FloatVector thirdLeft = firstLeft;
    FloatVector thirdMiddle = firstMiddle;
    FloatVector thirdRight = firstRight;
    FloatVector fourthLeft = firstLeft;
    FloatVector fourthMiddle = firstMiddle;
    FloatVector fourthRight = firstRight;
    for (int feature = 0; feature < width; feature++) {
      int at = tile + (feature + 1) * TILE;
      FloatVector left = FloatVector.fromArray(FLOATS, tiles, at);
      FloatVector middle = FloatVector.fromArray(FLOATS, tiles, at + LANES);
      FloatVector right = FloatVector.fromArray(FLOATS, tiles, at + 2 * LANES);
      FloatVector value = FloatVector.broadcast(FLOATS, queries[first + feature]);
      firstLeft = left.fma(value, firstLeft);
      firstMiddle = middle.fma(value, firstMiddle);
      firstRight = right.fma(value, firstRight);
      value = FloatVector.broadcast(FLOATS, queries[second + feature]);
      secondLeft = left.fma(value, secondLeft);
      secondMiddle = middle.fma(value, secondMiddle);
      secondRight = right.fma(value, secondRight);
      value = FloatVector.broadcast(FLOATS, queries[third + feature]);
      thirdLeft = left.fma(value, thirdLeft);
      thirdMiddle = middle.fma(value, thirdMiddle);
      thirdRight = right.fma(value, thirdRight);
      value = FloatVector.broadcast(FLOATS, queries[fourth + feature]);
      fourthLeft = left.fma(value, fourthLeft);
      fourthMiddle = middle.fma(value, fourthMiddle);
      fourthRight = right.fma(value, fourthRight);
    }
    firstLeft.intoArray(scores, 0);
    firstMiddle.intoArray(scores, LANES);
    firstRight.intoArray(scores, 2 * LANES);
    secondLeft.intoArray(scores, 3 * LANES);
    secondMiddle.intoArray(scores, 4 * LANES);
    secondRight.intoArray(scores, 5 * LANES);
    thirdLeft.intoArray(scores, 6 * LANES);
    thirdMiddle.intoArray(scores, 7 * LANES);
    thirdRight.intoArray(scores, 8 * LANES);
    fourthLeft.intoArray(scores, 9 * LANES);
    fourthMiddle.intoArray(scores, 10 * LANES);
    fourthRight.intoArray(scores, 11 * LANES);
  }
}
