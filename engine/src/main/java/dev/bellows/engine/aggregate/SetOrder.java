package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.function.Murmur3;

/**
 * The order in which the host's hash set gives its members: by bucket, and there by hash. It has 16
 * buckets at first, and doubles them on any attempt to add that might fill three quarters.
 */
public enum SetOrder {
  BOOLEANS,
  INTEGERS,
  STRINGS;

  /**
   * A word by which a member sorts within its set.
   *
   * @param attempts the set's size, and one more if the last attempt to add to it was a repeat
   */
  long wordOf(Column members, int row, int attempts) {
    int hash = hashOf(members, row);
    int spread = hash ^ hash >>> 16;
    long buckets = Math.max(16, 2 * Long.highestOneBit(4L * attempts / 3));
    return (spread & (buckets - 1)) << 32 | ((long) spread - Integer.MIN_VALUE);
  }

  private int hashOf(Column members, int row) {
    long word = members.values[row];
    return switch (this) {
      case BOOLEANS -> Boolean.hashCode(word != 0);
      case INTEGERS -> word == (int) word ? (int) word : Long.hashCode(word);
      case STRINGS -> Murmur3.ofBytes(members.bytes, members.slice(row), Murmur3.SPARK_SEED);
    };
  }
}
