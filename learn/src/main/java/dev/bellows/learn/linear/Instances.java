package dev.bellows.learn.linear;

import dev.bellows.learn.neighbors.Points;
import dev.ludovic.netlib.blas.BLAS;
import dev.ludovic.netlib.blas.JavaBLAS;
import java.util.Iterator;
import java.util.List;

/**
 * A block of weighted, labelled rows of doubles.
 *
 * @param starts where each row's listed values start, and the last one's end; empty if the rows are
 *     dense
 */
@SuppressWarnings("ArrayRecordComponent")
public record Instances(
    int width, double[] values, int[] starts, int[] indexes, double[] labels, double[] weights) {
  /** Uses the Vector API where the JVM has it. */
  public static final BLAS ALGEBRA = JavaBLAS.getInstance();

  public int rows() {
    return weights.length;
  }

  /** Adds to the first array, and gives it. */
  public static double[] add(double[] sums, double[] others) {
    ALGEBRA.daxpy(sums.length, 1, others, 1, sums, 1);
    return sums;
  }

  public boolean isDense() {
    return starts.length == 0;
  }

  /** Of a dense block. */
  public Points points() {
    return new Points(width, values);
  }

  /** As arrays of primitives, which every serializer knows. */
  public List<Object> toArrays() {
    return List.of(new int[] {width}, values, starts, indexes, labels, weights);
  }

  /** Takes one block's arrays, of which the first has been read. */
  public static Instances ofArrays(int[] head, Iterator<Object> rest) {
    return new Instances(
        head[0],
        (double[]) rest.next(),
        (int[]) rest.next(),
        (int[]) rest.next(),
        (double[]) rest.next(),
        (double[]) rest.next());
  }

  /** Adds each row's product with a vector to {@code results[to + row]}. */
  void addProducts(double[] vector, int at, double[] results, int to) {
    if (isDense()) {
      ALGEBRA.dgemv("T", width, rows(), 1, values, 0, width, vector, at, 1, 1, results, to, 1);
      return;
    }
    for (int row = 0; row < rows(); row++) {
      double sum = 0;
      for (int i = starts[row]; i < starts[row + 1]; i++) {
        sum += values[i] * vector[at + indexes[i]];
      }
      results[to + row] += sum;
    }
  }

  /** Adds each row, times {@code factors[from + row]}, to a vector. */
  void addRows(double[] factors, int from, double[] vector, int at) {
    if (isDense()) {
      ALGEBRA.dgemv("N", width, rows(), 1, values, 0, width, factors, from, 1, 1, vector, at, 1);
      return;
    }
    for (int row = 0; row < rows(); row++) {
      for (int i = starts[row]; i < starts[row + 1]; i++) {
        vector[at + indexes[i]] += values[i] * factors[from + row];
      }
    }
  }
}
