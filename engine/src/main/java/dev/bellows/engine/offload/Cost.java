package dev.bellows.engine.offload;

/**
 * What some work costs for each row, roughly, as measured on one core of a server.
 *
 * @param savedNanos the host's time that the device saves, which is negative if it adds some
 * @param columns how many cross the bus, or for a stage, are worked on
 * @param yield the rows that it gives for each that it takes
 */
public record Cost(double savedNanos, int columns, double yield) {
  public Cost(double savedNanos, int columns) {
    this(savedNanos, columns, 1);
  }
}
