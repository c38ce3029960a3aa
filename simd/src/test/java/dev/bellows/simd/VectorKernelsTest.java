package dev.bellows.simd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class VectorKernelsTest {
  private final DenseKernels vector = new VectorKernels();
  private final DenseKernels scalar = new ScalarKernels();
  private final SplittableRandom random = new SplittableRandom(1);

  @ParameterizedTest
  @ValueSource(ints = {1, 3, 4, 7, 8, 9, 33})
  void agreeWithThePlainOnes(int width) {
    double[] points = random.doubles(width + 2, -3, 3).toArray();
    double[] lows = random.doubles(width + 1, -2, 0).toArray();
    double[] highs = random.doubles(width + 1, 0, 2).toArray();
    for (boolean flag : new boolean[] {false, true}) {
      assertThat(vector.gap(flag, points, 2, lows, highs, 1, width))
          .isCloseTo(scalar.gap(flag, points, 2, lows, highs, 1, width), within(1e-12));
      assertThat(scoresOf(vector, flag, width)).isEqualTo(scoresOf(scalar, flag, width));
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 48})
  void squareAsThePlainOnes(int width) {
    float[] rows = new float[9 * width];
    IntStream.range(0, rows.length).forEach(i -> rows[i] = random.nextInt(1, 10));
    float[] expected = new float[width * width];
    float[] squares = new float[width * width];
    scalar.square(rows, 7, width, expected);
    vector.square(rows, 9, width, squares);
    vector.square(rows, 7, width, squares);
    assertThat(squares).doesNotContain(0).containsExactly(expected);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void rankAsThePlainOnes(int width) {
    assertThat(ranksOf(vector, width)).isEqualTo(ranksOf(scalar, width));
  }

  /** Twelve points' best scores among eight rows, second best, and best rows. */
  private static List<Float> ranksOf(DenseKernels kernels, int width) {
    int size = kernels.tileSize();
    float[] tile = new float[size * (width + 1)];
    float[] queries = new float[8 * width];
    IntStream.range(0, tile.length).forEach(i -> tile[i] = (i / size * 7 + i % size * 3) % 11 - 5);
    IntStream.range(0, queries.length).forEach(i -> queries[i] = i * 5 % 7 - 3);
    float[] ranks = new float[3 * size];

    Arrays.fill(ranks, Float.NEGATIVE_INFINITY);
    for (int first : new int[] {0, 4}) {
      int[] rows = IntStream.range(first, first + 4).map(row -> row * width).toArray();
      kernels.rank(tile, width, queries, rows, first, new float[4 * size], ranks);
    }

    return IntStream.range(0, 12)
        .boxed()
        .flatMap(i -> Stream.of(ranks[i], ranks[size + i], ranks[2 * size + i]))
        .toList();
  }

  /**
   * Of twelve points, in whole numbers, which add up alike in any order. The last is the rows'
   * bits.
   */
  private static List<Float> scoresOf(DenseKernels kernels, boolean products, int width) {
    int size = kernels.tileSize();
    float[] tiles = new float[5 + size * (width + 1)];
    float[] queries = new float[4 * width];
    IntStream.range(0, size * (width + 1))
        .forEach(i -> tiles[5 + i] = (i / size * 7 + i % size % 12 * 3) % 11 - 5);
    IntStream.range(0, queries.length).forEach(i -> queries[i] = i * 5 % 7 - 3);
    float[] scores = new float[4 * size];
    int reached =
        kernels.score(
            products,
            tiles,
            5,
            width,
            queries,
            new int[] {3 * width, 0, width, width},
            new float[] {-1e9f, 1e9f, 0, -3f * width},
            scores);
    return Stream.concat(
            IntStream.range(0, 48).mapToObj(i -> scores[i / 12 * size + i % 12] + 0f),
            Stream.of((float) reached))
        .toList();
  }
}
