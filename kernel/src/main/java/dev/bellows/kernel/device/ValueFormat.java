package dev.bellows.kernel.device;

/**
 * How a chunk's plain values become words.
 *
 * @param width the bytes of each; 0 if each follows its length
 * @param bits how many of a signed integer's bits count, or for a decimal its digits, which are 0
 *     if it has one word
 */
public record ValueFormat(Reading reading, int width, int bits) {
  /** Booleans are packed in bits, and decimals are big-endian. */
  public enum Reading {
    BOOLEAN,
    SIGNED,
    UNSIGNED,
    FLOAT,
    MILLIS,
    INT96,
    DECIMAL,
    BYTES
  }
}
