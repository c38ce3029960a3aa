package dev.bellows.engine.aggregate;

import dev.bellows.engine.hash.KeyTable;
import dev.bellows.engine.hash.SmallDomainIndex;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The values of all groups in one table, each beside its group. Equal pairs may be counted once.
 */
final class Members {
  private final BatchBuilder all;
  private final @Nullable KeyTable distinct;
  private final SmallDomainIndex smallDomain = new SmallDomainIndex(2);
  private final ColumnBuffer buffer = new ColumnBuffer();
  private final long[] owners = new long[Batch.MAX_ROWS];
  private final int[] positions = new int[Batch.MAX_ROWS];
  private final int[] ids = new int[Batch.MAX_ROWS];

  /** How often each distinct pair was added. */
  long[] counts = {};

  Members(Type type, boolean keepsRepeats) {
    all = new BatchBuilder(List.of(Type.INT32, type));
    distinct = keepsRepeats ? null : KeyTable.create(List.of(Type.INT32, type));
  }

  /** Passes over nulls. With no weights, each value counts once. */
  void add(Column values, int count, IntUnaryOperator groupOf, long @Nullable [] weights) {
    for (int next = 0; next < count; ) {
      int rows = 0;
      for (; next < count && rows < Batch.MAX_ROWS; next++) {
        positions[rows] = next;
        owners[rows] = groupOf.applyAsInt(next);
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

  private void count(KeyTable table, Batch pairs, long @Nullable [] weights) {
    if (!smallDomain.tryInsert(pairs, table, ids)) {
      table.insert(pairs, ids);
    }
    if (table.size() > counts.length) {
      counts = Arrays.copyOf(counts, Math.max(table.size(), 2 * counts.length));
    }
    for (int i = 0; i < pairs.rows; i++) {
      counts[ids[i]] += weights == null ? 1 : weights[positions[i]];
    }
  }

  long retainedBytes() {
    return distinct == null ? all.retainedBytes() : distinct.retainedBytes() + 8L * counts.length;
  }

  /** The groups, and then the values. */
  Batch pairs() {
    return distinct == null ? all.view() : distinct.keys();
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
