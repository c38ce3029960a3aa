package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.function.Murmur3;

/**
 * The order in which the host's hash set gives its members: by bucket, and there by hash. It has at
 * least 16 buckets, and a merge grows them to fit the incoming set alone.
 */
public enum SetOrder {
  BOOLEANS,
  INTEGERS,
  STRINGS;

  /**
   * A word by which a member sorts within its set.
   *
   * @param room how many members must fill under three quarters of the buckets
   */
  long wordOf(Column members, int row, int room) {
    int hash = hashOf(members, row);
    int spread = hash ^ hash >>> 16;
    long buckets = Math.max(16, 2 * Long.highestOneBit(4L * room / 3));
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
