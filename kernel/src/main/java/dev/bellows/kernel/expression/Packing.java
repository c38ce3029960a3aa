package dev.bellows.kernel.expression;

import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.expression.Expression.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Lays out the structured constants that row functions read. */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is a whole array of our own.
public final class Packing {
  private Packing() {}

  /** For {@code Comparisons.inSet}. */
  public static Expression wordSet(long[] members) {
    ByteBuffer set = allocate(8 * members.length);
    Arrays.stream(members).sorted().forEach(set::putLong);
    return new Text(set.array());
  }

  /** For {@code Strings.inSet}. */
  public static Expression stringSet(List<byte[]> members) {
    List<byte[]> sorted = members.stream().sorted(Arrays::compareUnsigned).toList();
    int start = 4 + 8 * sorted.size();
    ByteBuffer set = allocate(start + totalLength(sorted)).putInt(sorted.size());
    for (byte[] member : sorted) {
      set.putLong(Slices.of(start, member.length));
      start += member.length;
    }
    sorted.forEach(set::put);
    return new Text(set.array());
  }

  /** For {@code Search.like}. */
  public static Expression likePattern(List<byte[]> parts) {
    ByteBuffer pattern = allocate(4 * parts.size() + totalLength(parts));
    parts.forEach(part -> pattern.putInt(part.length).put(part));
    return new Text(pattern.array());
  }

  private static int totalLength(List<byte[]> strings) {
    return strings.stream().mapToInt(string -> string.length).sum();
  }

  private static ByteBuffer allocate(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}
