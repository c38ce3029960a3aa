package dev.bellows.engine.aggregate;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;

/** A fixed number of words for each group, which start as zeros and are its buffer. */
abstract class WordsState implements HostAggregate.State {
  long[] words = {};
  private final List<Type> types;

  WordsState(List<Type> types) {
    this.types = types;
  }

  /** The row's group has the words from {@code at} on. */
  abstract void update(Batch batch, int row, int at);

  final double real(int at) {
    return Double.longBitsToDouble(words[at]);
  }

  /** Returns the value. */
  final double set(int at, double value) {
    words[at] = Double.doubleToRawLongBits(value);
    return value;
  }

  @Override
  public final void add(Batch batch, int[] groups, int groupCount) {
    reserve(groupCount);
    int width = types.size();
    for (int row = 0; row < batch.rows; row++) {
      update(batch, row, groups[row] * width);
    }
  }

  @Override
  public final long retainedBytes() {
    return 8L * words.length;
  }

  @Override
  public final Column[] buffers(int groupCount) {
    reserve(groupCount);
    Column[] columns = new Column[types.size()];
    for (int part = 0; part < columns.length; part++) {
      long[] values = new long[groupCount];
      for (int group = 0; group < groupCount; group++) {
        values[group] = words[group * columns.length + part];
      }
      columns[part] = Column.ofNumbers(types.get(part), values, null);
    }
    return columns;
  }

  private void reserve(int groupCount) {
    int needed = Math.multiplyExact(groupCount, types.size());
    if (needed > words.length) {
      words = Arrays.copyOf(words, Math.max(needed, 2 * words.length));
    }
  }
}
