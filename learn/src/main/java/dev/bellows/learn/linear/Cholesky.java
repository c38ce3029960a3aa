package dev.bellows.learn.linear;

/** Factors a symmetric matrix, row after row, as a lower triangle times its transpose. */
public final class Cholesky {
  private Cholesky() {}

  /**
   * In place, in the lower triangle. It stops, and gives false, at a pivot below this share of its
   * diagonal.
   */
  public static boolean factor(double[] matrix, int size, double leastShare) {
    for (int row = 0; row < size; row++) {
      for (int column = 0; column < row; column++) {
        matrix[row * size + column] =
            (matrix[row * size + column] - dot(matrix, row * size, matrix, column * size, column))
                / matrix[column * size + column];
      }
      double pivot = matrix[row * size + row] - dot(matrix, row * size, matrix, row * size, row);
      if (!(pivot > leastShare * matrix[row * size + row])) {
        return false;
      }
      matrix[row * size + row] = Math.sqrt(pivot);
    }
    return true;
  }

  /** In place, with a matrix that has been factored. */
  public static void solve(double[] factor, double[] vector) {
    int size = vector.length;
    for (int row = 0; row < size; row++) {
      vector[row] =
          (vector[row] - dot(factor, row * size, vector, 0, row)) / factor[row * size + row];
    }
    for (int row = size - 1; row >= 0; row--) {
      vector[row] /= factor[row * size + row];
      for (int column = 0; column < row; column++) {
        vector[column] -= factor[row * size + column] * vector[row];
      }
    }
  }

  private static double dot(double[] ones, int one, double[] others, int other, int count) {
    double even = count % 2 == 0 ? 0 : ones[one + count - 1] * others[other + count - 1];
    double odd = 0;
    for (int i = 0; i < count - 1; i += 2) {
      even += ones[one + i] * others[other + i];
      odd += ones[one + i + 1] * others[other + i + 1];
    }
    return even + odd;
  }
}
