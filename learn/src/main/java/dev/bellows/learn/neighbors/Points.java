package dev.bellows.learn.neighbors;

import dev.bellows.kernel.device.Distance;
import dev.bellows.learn.data.Draws;
import java.io.Serializable;
import java.util.Arrays;

/** Dense points, row after row. All values are finite, and so small that no cost overflows. */
@SuppressWarnings("ArrayRecordComponent")
public record Points(int width, double[] values) implements Serializable {
  /** The greatest magnitude of a value. */
  public static final double LARGEST = 1e150;

  public int count() {
    return values.length / width;
  }

  public Points select(int[] rows, int first, int end) {
    double[] chosen = new double[(end - first) * width];
    for (int i = first; i < end; i++) {
      System.arraycopy(values, rows[i] * width, chosen, (i - first) * width, width);
    }
    return new Points(width, chosen);
  }

  public Points range(int first, int end) {
    return new Points(width, Arrays.copyOfRange(values, first * width, end * width));
  }

  public double squaredDistance(int row, Points others, int other) {
    return Distance.SQEUCLIDEAN.cost(values, row * width, others.values, other * width, width);
  }

  public long hash(int row) {
    long hash = 0;
    for (int at = row * width; at < (row + 1) * width; at++) {
      hash = Draws.of(hash, Long.rotateLeft(Double.doubleToRawLongBits(values[at]), 32));
    }
    return hash;
  }

  /** Feature by feature. */
  public int compare(int row, Points others, int other) {
    return Arrays.compare(
        values, row * width, (row + 1) * width, others.values, other * width, (other + 1) * width);
  }
}
