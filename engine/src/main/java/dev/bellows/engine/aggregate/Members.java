package dev.bellows.engine.aggregate;

import dev.bellows.engine.hash.GroupKeys;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The values of all groups in one table, each beside its group. Equal pairs may be counted once.
 */
final class Members {
  static final List<SortKey> BY_BOTH =
      List.of(new SortKey(0, false, true), new SortKey(1, false, true));

  private final BatchBuilder all;
  private final @Nullable GroupKeys distinct;
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final long[] owners = new long[Batch.MAX_ROWS];
  private final int[] positions = new int[Batch.MAX_ROWS];
  private final int[] ids = new int[Batch.MAX_ROWS];

  /** How often each distinct pair was added. */
  long[] counts = {};

  private @Nullable Batch finished;

  Members(Type type, boolean keepsRepeats) {
    all = new BatchBuilder(List.of(Type.INT32, type));
    distinct = keepsRepeats ? null : new GroupKeys(List.of(Type.INT32, type));
  }

  /** Passes over nulls. With no weights, each value counts once. */
  void add(Column values, int count, int[] groups, long @Nullable [] weights) {
    for (int next = 0; next < count; ) {
      int rows = 0;
      for (; next < count && rows < Batch.MAX_ROWS; next++) {
        positions[rows] = next;
        owners[rows] = groups[next];
        rows += values.isNull(next) ? 0 : 1;
      }
      Batch pairs =
          new Batch(
              new Column[] {
                Column.ofNumbers(Type.INT32, owners, null), buffer.gather(values, positions, rows)
              },
              rows);
      if (distinct == null) {
        all.append(pairs);
      } else if (rows > 0) {
        count(distinct, pairs, weights);
      }
    }
  }

  private void count(GroupKeys table, Batch pairs, long @Nullable [] weights) {
    table.insert(pairs, ids);
    if (table.size() > counts.length) {
      counts = Arrays.copyOf(counts, Math.max(table.size(), 2 * counts.length));
    }
    for (int i = 0; i < pairs.rows; i++) {

      counts[ids[i]] += weights == null ? 1 : weights[positions[i]];
    }
  }

  int size() {
    return distinct == null ? all.rows() : distinct.size();
  }

  long retainedBytes() {
    return distinct == null ? all.retainedBytes() : distinct.retainedBytes() + 8L * counts.length;
  }

  /** The groups, and then the values. None may be added after this. */
  Batch pairs() {
    if (finished == null) {
      finished = distinct == null ? all.view() : distinct.keys();
    }
    return finished;
  }

  /** Where each group starts once the pairs are sorted, and then their number. */
  int[] starts(int groupCount) {
    Batch pairs = pairs();
    int[] starts = new int[groupCount + 1];
    for (int i = 0; i < pairs.rows; i++) {
      starts[(int) pairs.columns[0].values[i] + 1]++;
    }
    for (int group = 0; group < groupCount; group++) {
      starts[group + 1] += starts[group];
    }
    return starts;
  }

  /** The pairs by group, and within one in the order in which they came. */
  int[] byGroup(int[] starts) {
    Batch pairs = pairs();
    int[] next = starts.clone();
    int[] order = new int[pairs.rows];
    for (int i = 0; i < pairs.rows; i++) {
      order[next[(int) pairs.columns[0].values[i]]++] = i;
    }
    return order;
  }
}
