package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import org.jspecify.annotations.Nullable;

/**
 * Reduces rows ahead of a shuffle, and may give a group many times. It hands its groups on rather
 * than spill them, and stops grouping if that is not reducing the rows.
 */
public final class PartialAggregate {
  private static final int GROUPS_TO_JUDGE_BY = 1 << 17;

  /** Evenly spread keys repeat this rarely, so early, only if there are many millions of them. */
  private static final double MIN_ROWS_FOR_A_GROUP = 1.01;

  private static final double MIN_ROWS_FOR_A_GROUP_WHEN_FULL = 1.2;
  private static final int CLUSTERED_GROUPS = 1 << 13;
  private static final long MAX_BYTES = 96 << 20;

  private final Operator input;
  private final AggregatePlan plan;
  private final TaskScope scope;
  private final MemoryAccount memory;
  private boolean reducing = true;
  private boolean ended;

  private PartialAggregate(Operator input, AggregatePlan plan, TaskScope scope) {
    this.input = plan.keyTypes().contains(Type.BYTES) ? new ByteBoundedOperator(input) : input;
    this.plan = plan;
    this.scope = scope;
    memory = new MemoryAccount(scope, () -> {});
  }

  public static Operator create(Operator input, AggregatePlan plan, TaskScope scope) {
    // The result of a sketch or a moment depends on how often it was merged.
    return plan.keyTypes().isEmpty() || !plan.hosted().isEmpty()
        ? HashAggregate.create(input, plan, scope)
        : Operators.concatenate(new PartialAggregate(input, plan, scope)::nextPart);
  }

  private @Nullable Operator nextPart() {
    memory.release();
    if (ended) {
      return null;
    }
    if (!reducing) {
      ended = true;
      int[] identity = Operators.firstOrdinals(Batch.MAX_ROWS);
      Grouping grouping = plan.grouping();
      return Operators.map(input, batch -> GroupTable.ungrouped(batch, grouping, identity));
    }
    GroupTable table = plan.newTable(scope);
    ended = fill(table);
    memory.settleAt(table.retainedBytes());
    return table.results();
  }

  /** Returns whether the input ended. */
  private boolean fill(GroupTable table) {
    for (Batch batch = input.next(); batch != null; batch = input.next()) {
      scope.checkCancelled();
      table.add(batch);
      boolean full = table.retainedBytes() > MAX_BYTES || !table.tryReserve(memory);
      if (table.size() >= GROUPS_TO_JUDGE_BY) {
        double needed = full ? MIN_ROWS_FOR_A_GROUP_WHEN_FULL : MIN_ROWS_FOR_A_GROUP;
        reducing = table.rowsAdded() > needed * table.size();
      }
      if (full || !reducing || hasMovedOn(table, batch)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Input that is clustered by key leaves old groups behind, and they would only fill the cache.
   */
  private static boolean hasMovedOn(GroupTable table, Batch batch) {
    int recent = table.size() - batch.rows;
    return recent > CLUSTERED_GROUPS
        && table.rowsAdded() > MIN_ROWS_FOR_A_GROUP_WHEN_FULL * table.size()
        && batch.rows > Batch.MAX_ROWS / 8
        && table.oldestTouched(batch.rows) >= recent;
  }
}
