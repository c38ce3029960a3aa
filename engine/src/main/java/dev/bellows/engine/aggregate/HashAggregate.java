package dev.bellows.engine.aggregate;

import dev.bellows.engine.block.SpillFile;
import dev.bellows.engine.hash.SpillPartitions;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Gives each group once. Groups that outgrow memory are spilled by hash, and merged in parts. */
public final class HashAggregate {
  private final AggregatePlan plan;
  private final TaskScope scope;
  private final int level;
  private final MemoryAccount memory;
  private GroupTable table;
  private @Nullable SpillPartitions spilled;

  private HashAggregate(AggregatePlan plan, TaskScope scope, int level) {
    this.plan = plan;
    this.scope = scope;
    this.level = level;
    memory = new MemoryAccount(scope, this::spill);
    table = plan.newTable(scope);
  }

  public static Operator create(Operator input, AggregatePlan plan, TaskScope scope) {
    return Operators.lazy(() -> new HashAggregate(plan, scope, 0).run(input));
  }

  private Operator run(Operator input) {
    Operator bounded =
        plan.keyTypes().contains(Type.BYTES) || !plan.hosted().isEmpty()
            ? new ByteBoundedOperator(input)
            : input;
    for (Batch batch = memory.awaitInput(bounded); batch != null; ) {
      table.add(batch);
      if (!table.tryReserve(memory)) {
        spill();
      }
      batch = memory.awaitInput(bounded);
    }
    if (spilled != null) {
      return mergeSpilled(spilled);
    }
    memory.settleAt(table.retainedBytes());
    Operator results = table.results();
    table = plan.newTable(scope);
    return Operators.atEnd(results, memory::release);
  }

  /** A table no larger than a batch stays, so that every level makes progress. */
  private void spill() {
    boolean small =
        table.size() <= Batch.MAX_ROWS
            && table.retainedBytes() < 4L * ByteBoundedOperator.MAX_BYTES;
    if (small || table.size() <= 1) {
      return;
    }
    if (spilled == null) {
      int[] keys = Operators.firstOrdinals(plan.keyTypes().size());
      spilled = new SpillPartitions(scope, plan.resultTypes(), keys, level);
    }
    moveTo(spilled);
  }

  private void moveTo(SpillPartitions partitions) {
    partitions.writeAll(table.buffers());
    table = plan.newTable(scope);
    memory.release();
  }

  private Operator mergeSpilled(SpillPartitions partitions) {
    moveTo(partitions);
    List<Supplier<Operator>> parts = new ArrayList<>();
    for (SpillFile file : partitions.finish()) {
      parts.add(() -> new HashAggregate(plan.merging(), scope, level + 1).run(file.drain()));
    }
    return Operators.inTurn(parts);
  }
}
