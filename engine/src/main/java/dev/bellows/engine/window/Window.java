package dev.bellows.engine.window;

import dev.bellows.engine.block.SpillFile;
import dev.bellows.engine.compute.ProjectOperator;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Holds whole partitions, about a batch of rows at a time, and computes their functions. From the
 * first partition that does not fit in memory, or that a function is unsure of, the host's operator
 * takes over.
 */
public final class Window {
  /** A function's result, its frame and its working arrays. */
  private static final int BYTES_FOR_A_VALUE = 16;

  private final Operator input;
  private final WindowPlan plan;
  private final TaskScope scope;
  private final MemoryAccount memory;
  private final Boundaries partitions;
  private final Boundaries peers;
  private final boolean[] newPartition = new boolean[Batch.MAX_ROWS];
  private final boolean[] newPeer = new boolean[Batch.MAX_ROWS];
  private final BatchBuffer buffer = new BatchBuffer();

  private BatchBuilder table;
  private IntStream.Builder starts = IntStream.builder();
  private boolean[] newPeers = new boolean[2 * Batch.MAX_ROWS];

  // The last batch, and how many of its rows have gone into a table.
  private Batch batch = new Batch(new Column[0], 0);
  private int taken;
  private boolean ended;

  /** The rows that the host has to do, if any. */
  private @Nullable Operator left;

  private Window(Operator input, WindowPlan plan, TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.plan = plan;
    this.scope = scope;
    memory = new MemoryAccount(scope, () -> {});
    partitions = new Boundaries(plan.types(), plan.partitionKeys(), true);
    peers = new Boundaries(plan.types(), plan.orderKeys(), false);
    table = new BatchBuilder(plan.types());
  }

  public static Operator create(Operator input, WindowPlan plan, TaskScope scope) {
    Window window = new Window(input, plan, scope);
    return Operators.inTurn(
        List.of(
            () ->
                new ProjectOperator(Operators.concatenate(window::nextPart), plan.outputs(), scope),
            () -> window.left == null ? Operator.EMPTY : plan.host().open(window.left, scope)));
  }

  private @Nullable Operator nextPart() {
    if (ended) {
      letGo();
      return null;
    }
    table.clear();
    starts = IntStream.builder();
    takeUpTo(batch.rows);
    while (readBatch()) {
      int lastStart = batch.rows - 1;
      while (lastStart >= 0 && !newPartition[lastStart]) {
        lastStart--;
      }
      takeUpTo(lastStart < 0 ? batch.rows : lastStart);
      if (lastStart >= 0 && table.rows() > 0) {
        return evaluate();
      }
      takeUpTo(batch.rows);
      if (!fits()) {
        return leaveToHost();
      }
    }
    return table.rows() == 0 ? Operator.EMPTY : evaluate();
  }

  private boolean readBatch() {
    scope.checkCancelled();
    Batch next = input.next();
    ended = next == null;
    if (next != null) {
      batch = next;
      taken = 0;
      partitions.mark(next, newPartition);
      peers.mark(next, newPeer);
    }
    return !ended;
  }

  private void takeUpTo(int end) {
    if (end == taken) {
      return;
    }
    int offset = table.rows() - taken;
    if (offset + end > newPeers.length) {
      newPeers = Arrays.copyOf(newPeers, 2 * (offset + end));
    }
    for (int row = taken; row < end; row++) {
      newPeers[offset + row] = newPartition[row] || newPeer[row];
      if (newPartition[row]) {
        starts.add(offset + row);
      }
    }
    table.append(buffer.range(batch, taken, end - taken));
    taken = end;
  }

  private boolean fits() {
    return memory.tryGrowTo(
        table, (long) BYTES_FOR_A_VALUE * table.rows() * plan.functions().size());
  }

  private Operator evaluate() {
    Batch rows = table.view();
    Partitions whole = new Partitions(rows, starts.add(rows.rows).build().toArray(), newPeers);
    WindowFunction.Frames frames = new WindowFunction.Frames(whole);
    List<Column> columns = new ArrayList<>(Arrays.asList(rows.columns));
    for (WindowFunction function : plan.functions()) {
      Optional<Column> result = function.evaluate(whole, frames);
      if (result.isEmpty()) {
        return leaveToHost();
      }
      columns.add(result.get());
    }
    return Operators.of(new Batch(columns.toArray(Column[]::new), rows.rows));
  }

  /** The held rows go to disk first, so that the host has their memory. */
  private Operator leaveToHost() {
    SpillFile held = SpillFile.of(scope, plan.types(), Operators.of(table.view()));
    Operator unread = ended ? Operator.EMPTY : input;
    Batch rest = buffer.range(batch, taken, batch.rows - taken);
    letGo();
    ended = true;
    left = Operators.inTurn(List.of(held::drain, () -> Operators.of(rest), () -> unread));
    return Operator.EMPTY;
  }

  private void letGo() {
    table = new BatchBuilder(plan.types());
    newPeers = new boolean[0];
    memory.release();
  }
}
