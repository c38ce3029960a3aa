package dev.bellows.engine.join;

import dev.bellows.engine.block.SpillFile;
import dev.bellows.engine.hash.SpillPartitions;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Joins two streams. It reads both in step and hashes the one that ends first, so it needs no
 * estimate of which is smaller. If neither fits in memory, both are spilled by hash and joined in
 * parts. A part that will not split, being mostly one key, is hashed a piece at a time.
 */
public final class HashJoin {
  private static final int MAX_LEVEL = 4;

  /** Below this, a side stays in memory even if none is granted. */
  private static final int MIN_SPILL_BYTES = 1 << 19;

  private final JoinPlan plan;
  private final TaskScope scope;
  private final int level;
  private final MemoryAccount memory;
  private final Input left;
  private final Input right;

  private HashJoin(Operator left, Operator right, JoinPlan plan, TaskScope scope, int level) {
    this.plan = plan;
    this.scope = scope;
    this.level = level;
    this.left = new Input(left, true);
    this.right = new Input(right, false);
    memory = new MemoryAccount(scope, this::spill);
  }

  public static Operator create(Operator left, Operator right, JoinPlan plan, TaskScope scope) {
    return Operators.lazy(() -> new HashJoin(left, right, plan, scope, 0).run());
  }

  /** Joins a stream with a table that is already built, keeping the stream's order. */
  public static Operator probe(
      Operator probe, JoinTable table, JoinPlan plan, boolean buildLeft, TaskScope scope) {
    return Prober.create(plan, table, buildLeft, true, scope).join(probe, new MatchHistory(false));
  }

  private Operator run() {
    while (left.spilled == null) {
      Input smaller = left.weight() < right.weight() ? left : right;
      if (!smaller.readBatch()) {
        return left.spilled == null
            ? joinInMemory(smaller, smaller == left ? right : left)
            : joinInParts();
      }
      if (!memory.tryGrowTo(neededBytes(), JoinTable.largestArrayBytes(smaller.rows))) {
        spill();
      }
    }
    return joinInParts();
  }

  private long neededBytes() {
    // The index is made once, at its full size, so it needs no room to grow.
    long index = Math.max(left.indexBytes(), right.indexBytes());
    return left.rows.retainedBytes()
        + right.rows.retainedBytes()
        + index / MemoryAccount.ROOM_TO_GROW;
  }

  private Operator joinInMemory(Input build, Input probe) {
    JoinTable table = new JoinTable(build.rows, plan, build.isLeft, scope);
    memory.settleAt(left.rows.retainedBytes() + right.rows.retainedBytes() + table.indexBytes());
    build.takeRows();
    Operator held = probe.takeRows();
    Operator stream = Operators.inTurn(List.of(() -> held, () -> probe.source));
    return Operators.atEnd(probe(stream, table, plan, build.isLeft, scope), memory::release);
  }

  private void spill() {
    if (left.rows.usedBytes() + right.rows.usedBytes() >= MIN_SPILL_BYTES) {
      left.partitions().writeAll(left.takeRows());
      right.partitions().writeAll(right.takeRows());
      memory.release();
    }
  }

  private Operator joinInParts() {
    List<SpillFile> leftFiles = left.spillRest();
    List<SpillFile> rightFiles = right.spillRest();
    memory.release();
    long total = 0;
    for (int i = 0; i < SpillPartitions.COUNT; i++) {
      total += Math.min(leftFiles.get(i).rows(), rightFiles.get(i).rows());
    }
    List<Supplier<Operator>> parts = new ArrayList<>();
    for (int i = 0; i < SpillPartitions.COUNT; i++) {
      SpillFile leftFile = leftFiles.get(i);
      SpillFile rightFile = rightFiles.get(i);
      boolean splits =
          level < MAX_LEVEL && 2 * Math.min(leftFile.rows(), rightFile.rows()) <= total;
      parts.add(() -> joinPart(leftFile, rightFile, splits));
    }
    return Operators.inTurn(parts);
  }

  private Operator joinPart(SpillFile leftFile, SpillFile rightFile, boolean splits) {
    Operator joined =
        splits
            ? new HashJoin(leftFile.read(), rightFile.read(), plan, scope, level + 1).run()
            : PiecewiseJoin.create(leftFile, rightFile, plan, scope);
    return Operators.atEnd(
        joined,
        () -> {
          leftFile.delete();
          rightFile.delete();
        });
  }

  /** One side, with the rows read from it so far. */
  private final class Input {
    private final Operator source;
    private final boolean isLeft;
    private final JoinPlan.Side side;
    private BatchBuilder rows;
    private @Nullable SpillPartitions spilled;
    private boolean ended;

    Input(Operator source, boolean isLeft) {
      this.source = new ByteBoundedOperator(source);
      this.isLeft = isLeft;
      side = plan.side(isLeft);
      rows = BatchBuilder.keepingRepeats(side.types());
    }

    long weight() {
      return rows.usedBytes() + 32L * rows.rows();
    }

    long indexBytes() {
      return JoinTable.estimateIndexBytes(rows, side);
    }

    boolean readBatch() {
      Batch batch = memory.awaitInput(source);
      ended = batch == null;
      if (batch != null) {
        rows.append(batch);
      }
      return !ended;
    }

    Operator takeRows() {
      Operator taken = Operators.of(rows.view());
      rows = BatchBuilder.keepingRepeats(side.types());
      return taken;
    }

    SpillPartitions partitions() {
      if (spilled == null) {
        spilled = new SpillPartitions(scope, side.types(), side.keys(), level);
      }
      return spilled;
    }

    List<SpillFile> spillRest() {
      partitions().writeAll(takeRows());
      partitions().writeAll(ended ? Operator.EMPTY : source);
      return partitions().finish();
    }
  }
}
