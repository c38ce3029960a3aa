package dev.bellows.engine.aggregate;

import dev.bellows.engine.sort.RowOrder;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.device.Reduction;
import java.util.Arrays;

/** The minimum or maximum of values of one word. */
final class WordExtremeAccumulator extends Accumulator {
  private final Reduction reduction;
  private boolean[] empty = {};

  WordExtremeAccumulator(Reduction reduction) {
    this.reduction = reduction;
  }

  @Override
  protected void resize(int capacity) {
    empty = Arrays.copyOf(empty, capacity);
    Arrays.fill(empty, words.length, capacity, true);
    super.resize(capacity);
  }

  @Override
  void add(Batch batch, int[] groups) {
    Column input = batch.columns[reduction.column()];
    boolean floating = input.type.isFloating();
    // Inverting the bits reverses the order, and turns a maximum into a minimum.
    long invert = reduction.kind() == Reduction.Kind.MAXIMUM ? -1 : 0;
    for (int row = 0; row < batch.rows; row++) {
      int group = groups[row];
      long value = input.values[row];
      if (!input.isNull(row)
          && (empty[group]
              || (RowOrder.rank(value, floating) ^ invert)
                  < (RowOrder.rank(words[group], floating) ^ invert))) {
        words[group] = value;
        empty[group] = false;
      }
    }
  }

  @Override
  Column result(int groups) {
    return Column.ofNumbers(reduction.type(), words, empty);
  }
}
