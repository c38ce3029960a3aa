package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import java.util.Arrays;

/** A {@link Reduction}'s running values, one for each group. */
abstract class Accumulator {
  protected long[] words = {};

  static Accumulator create(Reduction reduction, boolean keyed) {
    return switch (reduction.kind()) {
      case COUNT_ROWS, COUNT_NULLS, SUM_WRAPPING, SUM_EXACT, SUM_FLOATING ->
          new WordAccumulator(reduction, keyed);
      case SUM_DECIMAL, SUM_DECIMAL_TOTALS -> new DecimalSumAccumulator(reduction, keyed);
      case MINIMUM, MAXIMUM ->
          reduction.type() == Type.BYTES || reduction.type() == Type.WIDE_DECIMAL
              ? new CopiedExtremeAccumulator(reduction)
              : new WordExtremeAccumulator(reduction);
    };
  }

  final void reserve(int groups) {
    if (groups > words.length) {
      resize(Math.max(groups, 2 * words.length));
    }
  }

  protected void resize(int capacity) {
    words = Arrays.copyOf(words, capacity);
  }

  long retainedBytes() {
    return 8L * words.length;
  }

  abstract void add(Batch batch, int[] groups);

  abstract Column result(int groups);
}
