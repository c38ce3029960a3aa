package dev.bellows.kernel.device;

/**
 * How far apart two points are. A cost orders as the distance does. It is summed in doubles,
 * feature by feature, which defines the exact answer on every device.
 */
public enum Distance {
  // In the order of neighbors.cu.
  EUCLIDEAN,
  SQEUCLIDEAN,
  /** Of points that have been scaled to length 1. */
  COSINE,
  MANHATTAN,
  /** The greatest product is the nearest. */
  INNER_PRODUCT;

  public double cost(double[] ones, int one, double[] others, int other, int width) {
    double sum = 0;
    if (isSquared()) {
      for (int i = 0; i < width; i++) {
        double difference = ones[one + i] - others[other + i];
        sum += difference * difference;
      }
    } else {
      for (int i = 0; i < width; i++) {
        sum +=
            this == MANHATTAN
                ? Math.abs(ones[one + i] - others[other + i])
                : -(ones[one + i] * others[other + i]);
      }
    }
    return sum;
  }

  public boolean isSquared() {
    return this != MANHATTAN && this != INNER_PRODUCT;
  }

  /** What users see. */
  public double ofCost(double cost) {
    return switch (this) {
      case EUCLIDEAN -> Math.sqrt(cost);
      case SQEUCLIDEAN, MANHATTAN -> cost;
      case COSINE -> cost / 2;
      case INNER_PRODUCT -> 0 - cost;
    };
  }
}
