package dev.bellows.engine.window;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.Optional;

/**
 * A row's place in its partition.
 *
 * @param buckets read only by {@link Kind#NTILE}
 */
public record Ranking(Kind kind, int buckets) implements WindowFunction {
  /** As SQL names them. */
  public enum Kind {
    ROW_NUMBER,
    RANK,
    DENSE_RANK,
    PERCENT_RANK,
    CUME_DIST,
    NTILE
  }

  @Override
  public Optional<Column> evaluate(Partitions partitions, Frames frames) {
    long[] words = new long[partitions.rows()];
    partitions.forEach((start, end) -> fill(partitions, start, end, words));
    boolean fraction = kind == Kind.PERCENT_RANK || kind == Kind.CUME_DIST;
    return Optional.of(Column.ofNumbers(fraction ? Type.FLOAT64 : Type.INT32, words, null));
  }

  private void fill(Partitions partitions, int start, int end, long[] words) {
    int size = end - start;
    if (kind == Kind.ROW_NUMBER || kind == Kind.NTILE) {
      for (int i = 0; i < size; i++) {
        words[start + i] = 1L + (kind == Kind.NTILE ? bucketOf(i, size) : i);
      }
      return;
    }
    for (int row = start, dense = 1; row < end; dense++) {
      int next = partitions.endOfPeers(row);
      Arrays.fill(words, row, next, ofPeers(row - start, next - start, dense, size));
      row = next;
    }
  }

  private long ofPeers(int before, int through, int dense, int size) {
    return switch (kind) {
      case RANK -> before + 1L;
      case PERCENT_RANK -> Double.doubleToRawLongBits(size > 1 ? before / (size - 1.0) : 0);
      case CUME_DIST -> Double.doubleToRawLongBits((double) through / size);
      default -> dense;
    };
  }

  /** The first buckets each take one of the rows that are left over. */
  private int bucketOf(int index, int size) {
    int small = size / buckets;
    int inLarge = (size % buckets) * (small + 1);
    return index < inLarge ? index / (small + 1) : size % buckets + (index - inLarge) / small;
  }
}
