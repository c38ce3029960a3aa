package dev.bellows.learn.hdbscan;

import dev.bellows.learn.data.Ints;
import dev.bellows.learn.neighbors.Points;
import java.util.Arrays;

/**
 * A set's distinct points, in an order that depends on their values alone, and how often each
 * occurs.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Distinct(Points points, int[] counts) {
  /** The most rows. */
  public static final int MAX_ROWS = 1 << 26;

  public static Distinct of(Points all) {
    long[] keys = new long[all.count()];
    Arrays.setAll(keys, row -> (all.hash(row) & -MAX_ROWS) | row);
    Arrays.sort(keys);
    int[] rows = new int[keys.length];
    Arrays.setAll(rows, i -> (int) keys[i] & (MAX_ROWS - 1));
    Ints counts = new Ints();
    for (int first = 0, end = 0; first < rows.length; first = end) {
      while (end < rows.length
          && (keys[end] ^ keys[first]) >>> Integer.numberOfTrailingZeros(MAX_ROWS) == 0) {
        end++;
      }
      keepDistinct(all, rows, first, end, counts);
    }
    return new Distinct(all.select(rows, 0, counts.size()), counts.toArray());
  }

  /** Moves one of each kind, among rows of one hash, to follow those that have been kept. */
  private static void keepDistinct(Points all, int[] rows, int first, int end, Ints counts) {
    if (end - first > 1) {
      int[] sorted =
          Arrays.stream(rows, first, end)
              .boxed()
              .sorted((one, other) -> all.compare(one, all, other))
              .mapToInt(row -> row)
              .toArray();
      System.arraycopy(sorted, 0, rows, first, sorted.length);
    }
    for (int start = first, next = first + 1; start < end; start = next++) {
      while (next < end && all.compare(rows[start], all, rows[next]) == 0) {
        next++;
      }
      rows[counts.size()] = rows[start];
      counts.add(next - start);
    }
  }
}
