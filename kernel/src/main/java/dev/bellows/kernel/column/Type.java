package dev.bellows.kernel.column;

/** How to read the 64-bit words of a column. */
public enum Type {
  /** Booleans (0 or 1), bytes, shorts, ints, dates and year-month intervals, sign-extended. */
  INT32,
  /** Longs, timestamps, day-time intervals, and unscaled decimals of up to 18 digits. */
  INT64,
  /** The bits of the float after widening it to a double. */
  FLOAT32,
  /** The bits of the double. */
  FLOAT64,
  /** Unscaled decimals of over 18 digits. A batch has high words only if a value needs them. */
  WIDE_DECIMAL,
  /** Strings, binaries and opaque payloads: a {@link Slices slice}, or a dictionary id. */
  BYTES;

  public boolean isFloating() {
    return this == FLOAT32 || this == FLOAT64;
  }
}
