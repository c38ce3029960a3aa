package dev.bellows.learn.neighbors;

import dev.bellows.kernel.device.Distance;
import dev.bellows.kernel.device.NeighborWork;
import dev.bellows.simd.DenseKernels;

/**
 * Points as floats, centred and scaled, for a quick score that rules most of them out. A point
 * whose score is below a query's bar surely costs more than the query's limit, as the bar allows
 * for all rounding.
 */
final class Tiles {
  /** A scaled value beyond this might overflow a float's sum. */
  private static final double SAFE = 0x1p50;

  final int size = DenseKernels.FASTEST.tileSize();
  final float[] values;

  private final Distance distance;
  private final int width;
  private final double[] centre;
  private final double scale;

  /** The relative error of a score, with room to spare. */
  private final double slack;

  Tiles(NeighborWork.Cloud cloud) {
    distance = cloud.distance();
    width = cloud.width();
    slack = (width + 8) * 0x1p-22;
    double[] points = cloud.values();
    Scaling scaling = Scaling.of(new Points(width, points), distance != Distance.INNER_PRODUCT);
    centre = scaling.centre();
    scale = scaling.scale();
    values = new float[Math.multiplyExact((cloud.count() + size - 1) / size * size, width + 1)];
    for (int row = 0; row < cloud.count(); row++) {
      int start = startOf(row / size) + row % size;
      double norm = convert(points, row * width, values, start + size, size);
      values[start] = (float) ((distance.isSquared() ? (slack - 1) / 2 : slack) * norm);
    }
  }

  int startOf(int tile) {
    return tile * size * (width + 1);
  }

  /**
   * Writes every {@code step}th float, and gives the point's norm; infinity if it must be compared
   * exactly.
   */
  double convert(double[] points, int at, float[] target, int start, int step) {
    double norm = 0;
    for (int i = 0; i < width; i++) {
      double value = (points[at + i] - centre[i]) * scale;
      target[start + i * step] = Math.abs(value) < SAFE ? (float) value : 0;
      norm += distance == Distance.MANHATTAN ? Math.abs(value) : value * value;
    }
    return norm < (distance == Distance.MANHATTAN ? SAFE : SAFE * SAFE)
        ? norm
        : Double.POSITIVE_INFINITY;
  }

  /** For a query with this norm. */
  float bar(double norm, double limit) {
    double scaled = limit * scale * (distance == Distance.MANHATTAN ? 1 : scale);
    double bar =
        (distance.isSquared() ? ((1 - slack) * norm - scaled) / 2 : -slack * norm - scaled)
            - Scaling.UNDERFLOW;
    return Double.isFinite(norm) && Math.abs(bar) < Float.MAX_VALUE
        ? Math.nextDown((float) bar)
        : Float.NEGATIVE_INFINITY;
  }
}
