package dev.bellows.engine.window;

import dev.bellows.engine.hash.GroupKeys;
import dev.bellows.engine.sort.RowOrder;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.SortKey;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Does a {@link GroupLimit}'s work ahead of a shuffle, on rows in any order, which it keeps. It
 * takes a part of its input at a time, so it may let more rows through, and stops trying if it
 * drops few. Dense ranks are not for it.
 */
public final class GroupTop {
  private static final int MAX_ROWS = 1 << 20;
  private static final long MAX_BYTES = 96 << 20;
  private static final double USELESS_PASS_RATE = 0.75;
  private static final int BYTES_FOR_A_ROW = 20;

  private final Operator input;
  private final GroupLimit plan;
  private final RowOrder order;
  private final MemoryAccount memory;
  private final int[] ids = new int[Batch.MAX_ROWS];
  private int[] groups = new int[Batch.MAX_ROWS];
  private boolean dropping = true;
  private boolean ended;

  private GroupTop(Operator input, GroupLimit plan, List<SortKey> order, TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.plan = plan;
    this.order = new RowOrder(order);
    memory = new MemoryAccount(scope, () -> {});
  }

  public static Operator create(
      Operator input, GroupLimit plan, List<SortKey> order, TaskScope scope) {
    return Operators.concatenate(new GroupTop(input, plan, order, scope)::nextPart);
  }

  private @Nullable Operator nextPart() {
    memory.release();
    if (ended || !dropping) {
      Operator rest = ended ? null : input;
      ended = true;
      return rest;
    }
    BatchBuilder held = BatchBuilder.keepingRepeats(plan.types());
    int groupCount = fill(held);
    memory.settleAt(held.retainedBytes() + 4L * held.rows());
    Batch table = held.view();
    int[] kept = new int[table.rows];
    int count = new Heaps(table, groupCount).select(kept);
    dropping = count <= USELESS_PASS_RATE * table.rows;
    return Operators.of(table, kept, count);
  }

  /** Returns how many groups there are. */
  private int fill(BatchBuilder held) {
    List<Type> keyTypes = Arrays.stream(plan.partitionKeys()).mapToObj(plan.types()::get).toList();
    GroupKeys keys = keyTypes.isEmpty() ? null : new GroupKeys(keyTypes);
    for (Batch batch = memory.awaitInput(input); batch != null; batch = memory.awaitInput(input)) {
      if (keys != null) {
        keys.insert(batch.select(plan.partitionKeys()), ids);
      }
      if (held.rows() + batch.rows > groups.length) {
        groups = Arrays.copyOf(groups, 2 * groups.length);
      }
      System.arraycopy(ids, 0, groups, held.rows(), batch.rows);
      held.append(batch);
      long further =
          (long) BYTES_FOR_A_ROW * held.rows() + (keys == null ? 0 : keys.retainedBytes());
      if (held.rows() >= MAX_ROWS
          || held.usedBytes() > MAX_BYTES
          || !memory.tryGrowTo(held, further)) {
        return keys == null ? 1 : keys.size();
      }
    }
    ended = true;
    return keys == null ? 1 : keys.size();
  }

  /** For each group that has too many rows, its first ones in a heap whose root is their last. */
  private final class Heaps {
    private final Batch table;
    private final int[] starts;
    private final int[] sizes;
    private final int[] rows;

    Heaps(Batch table, int groupCount) {
      this.table = table;
      sizes = new int[groupCount];
      for (int row = 0; row < table.rows; row++) {
        sizes[groups[row]]++;
      }
      starts = new int[groupCount];
      int total = 0;
      for (int group = 0; group < groupCount; group++) {
        starts[group] = sizes[group] > plan.limit() ? total : -1;
        total += sizes[group] > plan.limit() ? plan.limit() : 0;
        sizes[group] = 0;
      }
      rows = new int[total];
    }

    int select(int[] kept) {
      for (int row = 0; row < table.rows; row++) {
        if (starts[groups[row]] >= 0) {
          offer(groups[row], row);
        }
      }
      int count = 0;
      for (int row = 0; row < table.rows; row++) {
        int start = starts[groups[row]];
        kept[count] = row;
        count += start < 0 || isWithin(row, rows[start]) ? 1 : 0;
      }
      return count;
    }

    private boolean isWithin(int row, int last) {
      return plan.kind() == Ranking.Kind.ROW_NUMBER
          ? row == last || (plan.limit() > 1 && isBefore(row, last))
          : order.compare(table.columns, row, table.columns, last) <= 0;
    }

    private void offer(int group, int row) {
      int start = starts[group];
      if (sizes[group] < plan.limit()) {
        int at = sizes[group]++;
        for (; at > 0 && isBefore(rows[start + (at - 1) / 2], row); at = (at - 1) / 2) {
          rows[start + at] = rows[start + (at - 1) / 2];
        }
        rows[start + at] = row;
      } else if (isBefore(row, rows[start])) {
        replaceRoot(start, row);
      }
    }

    private void replaceRoot(int start, int row) {
      int at = 0;
      for (int child = 1; child < plan.limit(); child = 2 * at + 1) {
        child +=
            child + 1 < plan.limit() && isBefore(rows[start + child], rows[start + child + 1])
                ? 1
                : 0;
        if (isBefore(rows[start + child], row)) {
          break;
        }
        rows[start + at] = rows[start + child];
        at = child;
      }
      rows[start + at] = row;
    }

    private boolean isBefore(int row, int other) {
      int result = order.compare(table.columns, row, table.columns, other);
      return result == 0 ? row < other : result < 0;
    }
  }
}
