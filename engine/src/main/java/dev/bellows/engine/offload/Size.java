package dev.bellows.engine.offload;

/** An amount of input. Bytes are what it takes in memory once decoded. */
public record Size(long rows, long bytes) {
  public static final Size ZERO = new Size(0, 0);

  public Size plus(Size other) {
    return new Size(rows + other.rows, bytes + other.bytes);
  }

  public boolean fits(Size limit) {
    return rows <= limit.rows && bytes <= limit.bytes;
  }

  boolean reaches(Threshold threshold) {
    return (threshold.inBytes() ? bytes : rows) >= threshold.amount();
  }

  Size half() {
    return new Size((rows + 1) / 2, (bytes + 1) / 2);
  }
}
