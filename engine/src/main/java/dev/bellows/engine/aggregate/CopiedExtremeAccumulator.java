package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.device.Reduction;
import java.util.Arrays;

/**
 * The minimum or maximum of values longer than a word. Each new best is appended to a column, and a
 * group's word is its row there. Row 0 is null.
 */
final class CopiedExtremeAccumulator extends Accumulator {
  private static final int MIN_GARBAGE_BYTES = 1 << 16;

  private final Reduction reduction;
  private ColumnBuilder candidates;
  private long liveBytes;

  CopiedExtremeAccumulator(Reduction reduction) {
    this.reduction = reduction;
    candidates = new ColumnBuilder(reduction.type());
    candidates.appendNull();
  }

  @Override
  void add(Batch batch, int[] groups) {
    Column input = batch.columns[reduction.column()];
    int sign = reduction.kind() == Reduction.Kind.MAXIMUM ? 1 : -1;
    Column known = candidates.view();
    for (int row = 0; row < batch.rows; row++) {
      int best = (int) words[groups[row]];
      if (!input.isNull(row) && (best == 0 || sign * input.compare(row, known, best) > 0)) {
        words[groups[row]] = candidates.rows();
        candidates.appendRow(input, row);
        known = candidates.view();
      }
    }
    if (candidates.usedBytes() > 2 * liveBytes + 8L * words.length + MIN_GARBAGE_BYTES) {
      dropBeaten();
    }
  }

  private void dropBeaten() {
    Column old = candidates.view();
    candidates = new ColumnBuilder(reduction.type());
    candidates.appendNull();
    for (int group = 0; group < words.length; group++) {
      if (words[group] != 0) {
        candidates.appendRow(old, (int) words[group]);
        words[group] = candidates.rows() - 1L;
      }
    }
    liveBytes = candidates.usedBytes();
  }

  @Override
  long retainedBytes() {
    return super.retainedBytes() + candidates.retainedBytes();
  }

  @Override
  Column result(int groups) {
    int[] rows = new int[groups];
    Arrays.setAll(rows, group -> (int) words[group]);
    return new ColumnBuffer().gather(candidates.view(), rows, groups);
  }
}
