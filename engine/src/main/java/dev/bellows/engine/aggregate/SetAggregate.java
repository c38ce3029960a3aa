package dev.bellows.engine.aggregate;

import dev.bellows.engine.compute.Formula;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Reduces groups further for each of several grouping sets. It holds a part of its input, and takes
 * one set at a time, so that each has a small table of just its own keys.
 */
public final class SetAggregate {
  private static final int MAX_ROWS = 1 << 20;
  private static final long MAX_BYTES = 64 << 20;

  /**
   * One grouping set.
   *
   * @param inputs the plan's keys and totals, over the input
   * @param plan absent if the input is grouped by these keys already
   * @param outputs over the plan's results
   */
  public record Step(List<Formula> inputs, @Nullable AggregatePlan plan, List<Formula> outputs)
      implements Serializable {}

  private final Operator input;
  private final List<Type> types;
  private final List<Step> steps;
  private final LongConsumer countRepeated;
  private final TaskScope scope;
  private final MemoryAccount memory;
  private boolean ended;

  private SetAggregate(
      Operator input,
      List<Type> types,
      List<Step> steps,
      LongConsumer countRepeated,
      TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.types = types;
    this.steps = steps;
    this.countRepeated = countRepeated;
    this.scope = scope;
    memory = new MemoryAccount(scope, () -> {});
  }

  public static Operator create(
      Operator input,
      List<Type> types,
      List<Step> steps,
      LongConsumer countRepeated,
      TaskScope scope) {
    return Operators.concatenate(
        new SetAggregate(input, types, steps, countRepeated, scope)::nextPart);
  }

  private @Nullable Operator nextPart() {
    memory.release();
    BatchBuilder held = BatchBuilder.keepingRepeats(types);
    while (!ended && (held.rows() == 0 || hasRoom(held))) {
      Batch batch = memory.awaitInput(input);
      ended = batch == null;
      if (batch != null) {
        held.append(batch);
      }
    }
    if (held.rows() == 0) {
      return null;
    }
    memory.settleAt(held.retainedBytes());
    Batch table = held.view();
    Iterator<Step> left = steps.iterator();
    return Operators.concatenate(() -> left.hasNext() ? reduce(table, left.next()) : null);
  }

  private boolean hasRoom(BatchBuilder held) {
    return held.rows() < MAX_ROWS && held.usedBytes() < MAX_BYTES && memory.tryGrowTo(held, 0);
  }

  private Operator reduce(Batch table, Step step) {
    countRepeated.accept(table.rows);
    Operator rows = new ProjectOperator(Operators.of(table), step.inputs, scope);
    Operator groups = step.plan == null ? rows : PartialAggregate.create(rows, step.plan, scope);
    return new ProjectOperator(groups, step.outputs, scope);
  }
}
