package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.Reduction;
import org.jspecify.annotations.Nullable;

/** Counts, and sums that live in one word. A null's word is zero, so sums need not test for it. */
final class WordAccumulator extends Accumulator {
  private final Reduction reduction;
  private final boolean keyed;

  WordAccumulator(Reduction reduction, boolean keyed) {
    this.reduction = reduction;
    this.keyed = keyed;
  }

  @Override
  void add(Batch batch, int[] groups) {
    if (reduction.kind() == Reduction.Kind.COUNT_ROWS) {
      countRows(groups, batch.rows);
      return;
    }
    Column input = batch.columns[reduction.column()];
    switch (reduction.kind()) {
      case COUNT_NULLS -> countNulls(input.nulls, groups, batch.rows);
      case SUM_EXACT -> sumExact(words, input.values, groups, batch.rows);
      case SUM_FLOATING -> sumFloating(words, input.values, groups, batch.rows);
      default -> sumWrapping(words, input.values, groups, batch.rows);
    }
  }

  @Override
  Column result(int groups) {
    return Column.ofNumbers(reduction.type(), words, null);
  }

  private void countRows(int[] groups, int rows) {
    long[] counts = words;
    if (!keyed) {
      counts[0] += rows;
      return;
    }
    for (int row = 0; row < rows; row++) {
      counts[groups[row]]++;
    }
  }

  private void countNulls(boolean @Nullable [] nulls, int[] groups, int rows) {
    if (nulls != null) {
      for (int row = 0; row < rows; row++) {
        words[groups[row]] += nulls[row] ? 1 : 0;
      }
    }
  }

  private static void sumWrapping(long[] sums, long[] values, int[] groups, int rows) {
    for (int row = 0; row < rows; row++) {
      sums[groups[row]] += values[row];
    }
  }

  private void sumExact(long[] sums, long[] values, int[] groups, int rows) {
    int done = sumUntilOverflow(sums, values, keyed ? groups : null, 0, rows);
    if (done < rows) {
      throw new SumOverflowException(sums[groups[done]], values[done]);
    }
  }

  private static int totalUntilOverflow(long[] sums, long[] values, int from, int rows) {
    long total = sums[0];
    int row = from;
    for (;
        row < rows
            && ((total ^ (total + values[row])) & (values[row] ^ (total + values[row]))) >= 0;
        row++) {
      total += values[row];
    }
    sums[0] = total;
    return row;
  }

  /** Returns the first row that it could not add. With no groups there is one total. */
  static int sumUntilOverflow(
      long[] sums, long[] values, int @Nullable [] groups, int from, int rows) {
    if (groups == null) {
      return totalUntilOverflow(sums, values, from, rows);
    }
    for (int row = from; row < rows; row++) {
      int group = groups[row];
      long before = sums[group];
      long after = before + values[row];
      if (((before ^ after) & (values[row] ^ after)) < 0) {
        return row;
      }
      sums[group] = after;
    }
    return rows;
  }

  private static void sumFloating(long[] sums, long[] values, int[] groups, int rows) {
    for (int row = 0; row < rows; row++) {
      int group = groups[row];
      double sum = Double.longBitsToDouble(sums[group]) + Double.longBitsToDouble(values[row]);
      sums[group] = Double.doubleToRawLongBits(sum);
    }
  }
}
