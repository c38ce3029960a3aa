package dev.bellows.engine.window;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.Reduction;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/** A reduction over each row's frame, in time that does not grow with the frame's size. */
public record FramedReduction(Reduction reduction, Frame frame) implements WindowFunction {
  /**
   * Up to this many floating values are added afresh and in order, so they round as the host's do.
   */
  private static final int SHORT_FRAME = 64;

  @Override
  public Optional<Column> evaluate(Partitions partitions, Frames frames) {
    Frame.Extents extents = frames.of(frame);
    if (reduction.kind() == Reduction.Kind.COUNT_ROWS) {
      return Optional.of(sum(row -> 1, extents));
    }
    Column input = partitions.table().columns[reduction.column()];
    return switch (reduction.kind()) {
      case COUNT_NULLS -> Optional.of(sum(row -> input.isNull(row) ? 1 : 0, extents));
      case MINIMUM, MAXIMUM -> Optional.of(extremes(input, extents));
      case SUM_FLOATING -> Optional.of(sumFloats(input.values, extents));
      case SUM_WRAPPING -> Optional.of(sum(row -> input.values[row], extents));
      default ->
          cannotOverflow(input, extents)
              ? Optional.of(sum(row -> input.values[row], extents))
              : Optional.empty();
    };
  }

  private Column sum(IntToLongFunction addend, Frame.Extents extents) {
    int rows = extents.from().length;
    long[] before = new long[rows + 1];
    for (int row = 0; row < rows; row++) {
      before[row + 1] = before[row] + addend.applyAsLong(row);
    }
    long[] sums = new long[rows];
    for (int row = 0; row < rows; row++) {
      sums[row] = before[extents.to()[row]] - before[extents.from()[row]];
    }
    return Column.ofNumbers(reduction.type(), sums, null);
  }

  private boolean cannotOverflow(Column input, Frame.Extents extents) {
    long magnitudes = 0;
    int longest = 0;
    for (int row = 0; row < extents.from().length; row++) {
      magnitudes |= input.fitsOneWord(row) ? input.values[row] ^ (input.values[row] >> 63) : -1;
      longest = Math.max(longest, extents.to()[row] - extents.from()[row]);
    }
    int bits =
        Long.SIZE
            - Long.numberOfLeadingZeros(magnitudes)
            + Integer.SIZE
            - Integer.numberOfLeadingZeros(longest);
    int limit =
        reduction.kind() == Reduction.Kind.SUM_EXACT
            ? Long.SIZE
            : Reduction.bitsWithin(reduction.precision());
    return bits <= Math.min(Long.SIZE - 1, limit);
  }

  /**
   * Subtracting what leaves a frame would keep its rounding errors and infinities. So a long frame
   * is a tail, with the sum from each of its rows to its end, and then a running sum of the later
   * rows.
   */
  private Column sumFloats(long[] words, Frame.Extents extents) {
    int rows = extents.from().length;
    long[] sums = new long[rows];
    double[] tail = new double[rows + 1];
    int middle = 0;
    int added = 0;
    double running = 0;
    for (int row = 0; row < rows; row++) {
      int from = extents.from()[row];
      int to = extents.to()[row];
      if (from > middle) {
        middle = from >= added || to - from <= SHORT_FRAME ? from : to;
        added = middle;
        running = 0;
        tail[middle] = 0;
        for (int i = middle - 1; i >= from; i--) {
          tail[i] = Double.longBitsToDouble(words[i]) + tail[i + 1];
        }
      }
      for (; added < to; added++) {
        running += Double.longBitsToDouble(words[added]);
      }
      sums[row] = Double.doubleToRawLongBits(tail[from] + running);
    }
    return Column.ofNumbers(reduction.type(), sums, null);
  }

  /** The queue holds the frame's rows that no later one has beaten, so its head is the best. */
  private Column extremes(Column input, Frame.Extents extents) {
    int sign = reduction.kind() == Reduction.Kind.MAXIMUM ? 1 : -1;
    int[] best = new int[extents.from().length];
    int[] queue = new int[best.length];
    int head = 0;
    int end = 0;
    for (int row = 0, next = 0; row < best.length; row++) {
      for (; next < extents.to()[row]; next++) {
        if (!input.isNull(next)) {
          while (end > head && sign * input.compare(next, input, queue[end - 1]) > 0) {
            end--;
          }
          queue[end++] = next;
        }
      }
      while (head < end && queue[head] < extents.from()[row]) {
        head++;
      }
      best[row] = head < end ? queue[head] : Offset.NO_ROW;
    }
    return Offset.gather(input, best);
  }
}
