package dev.bellows.kernel.function;

import dev.bellows.kernel.column.Slices;

/** The 32-bit Murmur3 that Spark partitions by. */
public final class Murmur3 {
  public static final int SPARK_SEED = 42;

  private Murmur3() {}

  public static int ofInt(int value, int seed) {
    return finish(mix(seed, value), 4);
  }

  public static int ofLong(long value, int seed) {
    return finish(mix(mix(seed, (int) value), (int) (value >>> 32)), 8);
  }

  public static int ofFloat(double value, int seed) {
    return ofInt(value == 0 ? 0 : Float.floatToIntBits((float) value), seed);
  }

  public static int ofDouble(double value, int seed) {
    return ofLong(Floats.normalize(value), seed);
  }

  /** Unlike the standard hash, Spark's mixes each byte of the tail as a signed int of its own. */
  public static int ofBytes(byte[] bytes, long slice, int seed) {
    int hash = seed;
    int at = Slices.start(slice);
    for (; at + 4 <= Slices.end(slice); at += 4) {
      hash = mix(hash, Memory.readInt(bytes, at));
    }
    for (; at < Slices.end(slice); at++) {
      hash = mix(hash, bytes[at]);
    }
    return finish(hash, Slices.length(slice));
  }

  public static int mix(int hash, int value) {
    int scrambled = Integer.rotateLeft(value * 0xcc9e2d51, 15) * 0x1b873593;
    return Integer.rotateLeft(hash ^ scrambled, 13) * 5 + 0xe6546b64;
  }

  public static int finish(int state, int length) {
    int hash = state ^ length;
    hash = (hash ^ (hash >>> 16)) * 0x85ebca6b;
    hash = (hash ^ (hash >>> 13)) * 0xc2b2ae35;
    return hash ^ (hash >>> 16);
  }
}
