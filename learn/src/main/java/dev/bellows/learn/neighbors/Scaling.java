package dev.bellows.learn.neighbors;

/** Brings points into the range of floats. The scale is a power of two. */
@SuppressWarnings("ArrayRecordComponent")
public record Scaling(double[] centre, double scale) {
  /** More than all that scaled floats can lose to underflow. */
  public static final double UNDERFLOW = 0x1p-100;

  public static Scaling of(Points points, boolean centres) {
    int width = points.width();
    double[] centre = new double[width];
    double share = centres ? 1.0 / points.count() : 0;
    double largest = 0x1p-400;
    for (int start = 0; start < points.values().length; start += width) {
      for (int i = 0; i < width; i++) {
        double value = points.values()[start + i];
        centre[i] += share * value;
        if (Math.abs(value) > largest) {
          largest = Math.abs(value);
        }
      }
    }
    return new Scaling(centre, Math.scalb(0x1p20, -Math.getExponent(largest)));
  }
}
