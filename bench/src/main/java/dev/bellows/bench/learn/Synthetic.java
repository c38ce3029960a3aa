package dev.bellows.bench.learn;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.apache.spark.ml.linalg.Vectors;

/** Seeded rows whose labels depend on their features through curves, products and noise. */
final class Synthetic {
  private static final int TERMS = 40;
  private static final int BLOBS = 20;

  private Synthetic() {}

  /**
   * Features are normal or skewed, and every seventh has few values. With one class, the label is a
   * number.
   */
  static Matrix dense(int rows, int width, int classes, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int outputs = classes <= 2 ? 1 : classes;
    int[] picks = new SplittableRandom(width).ints(2L * TERMS * outputs, 0, width).toArray();
    float[] values = new float[rows * width];
    float[] labels = new float[rows];
    double[] normal = new double[width];
    double[] scores = new double[outputs];
    for (int row = 0; row < rows; row++) {
      for (int feature = 0; feature < width; feature++) {
        double draw = random.nextGaussian();
        normal[feature] = draw;
        values[row * width + feature] =
            (float)
                (feature % 7 == 6 ? Math.rint(2 * draw) : feature % 3 == 0 ? Math.exp(draw) : draw);
      }
      Arrays.setAll(
          scores, output -> score(normal, picks, 2 * TERMS * output) + random.nextGaussian());
      labels[row] = labelOf(scores, classes);
    }
    return Matrix.dense(width, labels, values);
  }

  /** Counts of words, of which the first are much the commonest. */
  static Matrix sparse(int rows, int width, int words, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] effects = new SplittableRandom(width).doubles(width, -1, 1).toArray();
    int[] starts = new int[rows + 1];
    int[] indexes = new int[rows * words];
    float[] values = new float[indexes.length];
    float[] labels = new float[rows];
    for (int row = 0, at = 0; row < rows; starts[++row] = at) {
      double score = random.nextGaussian();
      for (int word :
          random
              .doubles(words)
              .mapToInt(draw -> (int) Math.pow(width, Math.sqrt(draw)) - 1)
              .sorted()
              .distinct()
              .toArray()) {
        indexes[at] = word;
        values[at] = 1 + (int) (2 * random.nextExponential());
        score += effects[word] * Math.log1p(values[at++]) * 50 / (25 + Math.sqrt(word));
      }
      labels[row] = score > 0 ? 1 : 0;
    }
    return new Matrix(
        width,
        labels,
        Arrays.copyOf(values, starts[rows]),
        starts,
        Arrays.copyOf(indexes, starts[rows]));
  }

  /** Twenty normal blobs of unit spread, with centres between -10 and 10. */
  static Matrix blobs(int rows, int width, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    double[] centres =
        new SplittableRandom(-width).doubles((long) BLOBS * width, -10, 10).toArray();
    float[] values = new float[rows * width];
    float[] labels = new float[rows];
    for (int row = 0; row < rows; row++) {
      int blob = random.nextInt(BLOBS);
      labels[row] = blob;
      for (int feature = 0; feature < width; feature++) {
        values[row * width + feature] =
            (float) (centres[blob * width + feature] + random.nextGaussian());
      }
    }
    return Matrix.dense(width, labels, values);
  }

  /**
   * A user and an item in each row, with 100 ratings for a user and 500 for an item, on average.
   */
  static Matrix ratings(int rows) {
    SplittableRandom random = new SplittableRandom(1);
    float[] values = new float[2 * rows];
    float[] labels = new float[rows];
    for (int row = 0; row < rows; row++) {
      int user = random.nextInt(10 + rows / 100);
      int item = (int) (Math.pow(random.nextDouble(), 2) * (10 + rows / 500));
      values[2 * row] = user;
      values[2 * row + 1] = item;
      labels[row] =
          (float)
              (3
                  + Math.sin(user) * Math.cos(item)
                  + Math.sin(3.0 * user + 7.0 * item)
                  + random.nextGaussian() / 2);
    }
    return Matrix.dense(2, labels, values);
  }

  private static double score(double[] features, int[] picks, int first) {
    double sum = 0;
    for (int term = 0; term < TERMS; term++) {
      double one = features[picks[first + 2 * term]];
      double other = features[picks[first + 2 * term + 1]];
      double value =
          switch (term % 4) {
            case 0 -> one;
            case 1 -> one * other;
            case 2 -> Math.sin(2 * one + other);
            default -> one > 0.5 ? other : -other / 2;
          };
      sum += value / Math.sqrt(1 + term);
    }
    return sum;
  }

  private static float labelOf(double[] scores, int classes) {
    if (classes <= 2) {
      return classes == 1 ? (float) scores[0] : scores[0] > 0 ? 1 : 0;
    }
    return Vectors.dense(scores).argmax();
  }
}
