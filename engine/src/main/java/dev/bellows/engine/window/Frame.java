package dev.bellows.engine.window;

import dev.bellows.engine.sort.RowOrder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.SortKey;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Which of its partition's rows a row's function sees. An absent edge is the partition's own. */
public record Frame(@Nullable Edge lower, @Nullable Edge upper) implements Serializable {
  /** One end of a frame. */
  public sealed interface Edge extends Serializable {}

  /** So many rows after the current one. */
  public record Rows(int offset) implements Edge {}

  /** The rows whose order keys equal the current one's. */
  public record Peers() implements Edge {}

  /** The rows whose order key equals the current row's value in another column. */
  public record Range(SortKey key, int bound) implements Edge {}

  /** For each row, its frame's first row and the row after its last. Neither ever goes back. */
  @SuppressWarnings("ArrayRecordComponent")
  record Extents(int[] from, int[] to) {}

  /** Negative if a row lies before the current row's edge, and positive if after. */
  private interface Side {
    int of(int row, int current);
  }

  Extents extents(Partitions partitions) {
    Extents extents = new Extents(new int[partitions.rows()], new int[partitions.rows()]);
    Side low = lower == null ? (row, current) -> 0 : sideOf(lower, partitions);
    Side high = upper == null ? (row, current) -> 0 : sideOf(upper, partitions);
    partitions.forEach((start, end) -> fill(extents, start, end, low, high));
    return extents;
  }

  private static void fill(Extents extents, int start, int end, Side low, Side high) {
    int from = start;
    int to = start;
    for (int current = start; current < end; current++) {
      while (to < end && high.of(to, current) <= 0) {
        to++;
      }
      while (from < to && low.of(from, current) < 0) {
        from++;
      }
      extents.from[current] = from;
      extents.to[current] = to;
    }
  }

  private static Side sideOf(Edge edge, Partitions partitions) {
    if (edge instanceof Rows rows) {
      return (row, current) -> Long.compare(row, (long) current + rows.offset);
    }
    if (edge instanceof Range range) {
      Column keys = partitions.table().columns[range.key.column()];
      Column bounds = partitions.table().columns[range.bound];
      return (row, current) -> RowOrder.compare(range.key, keys, row, bounds, current);
    }
    int[] groups = new int[partitions.rows()];
    for (int row = 1; row < groups.length; row++) {
      groups[row] = groups[row - 1] + (partitions.newPeers()[row] ? 1 : 0);
    }
    return (row, current) -> groups[row] - groups[current];
  }
}
