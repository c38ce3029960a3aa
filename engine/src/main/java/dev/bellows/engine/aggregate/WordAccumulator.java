package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.Reduction;
import org.jspecify.annotations.Nullable;

/** Counts, and sums that live in one word. A null's word is zero, so sums need not test for it. */
final class WordAccumulator extends Accumulator {
  private final Reduction reduction;

  WordAccumulator(Reduction reduction) {
    this.reduction = reduction;
  }

  @Override
  void add(Batch batch, int[] groups) {
    if (reduction.kind() == Reduction.Kind.COUNT_ROWS) {
      countRows(words, groups, batch.rows);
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

  private static void countRows(long[] counts, int[] groups, int rows) {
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

  private static void sumExact(long[] sums, long[] values, int[] groups, int rows) {
    int done = sumUntilOverflow(sums, values, groups, 0, rows);
    if (done < rows) {
      throw new SumOverflowException(sums[groups[done]], values[done]);
    }
  }

  /** Returns the first row that it could not add. */
  static int sumUntilOverflow(long[] sums, long[] values, int[] groups, int from, int rows) {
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
