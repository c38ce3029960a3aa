package dev.bellows.engine.join;

import dev.bellows.engine.block.SpillFile;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/** Hashes as much of the smaller file as fits, reads the larger one past it, and repeats. */
final class PiecewiseJoin {
  private final JoinPlan plan;
  private final boolean buildLeft;
  private final Operator build;
  private final SpillFile probe;
  private final TaskScope scope;
  private final MemoryAccount memory;
  private final MatchHistory history = new MatchHistory(true);
  private long buildRowsLeft;
  private boolean done;

  private PiecewiseJoin(SpillFile left, SpillFile right, JoinPlan plan, TaskScope scope) {
    this.plan = plan;
    this.scope = scope;
    buildLeft = left.rows() < right.rows();
    build = (buildLeft ? left : right).read();
    buildRowsLeft = Math.min(left.rows(), right.rows());
    probe = buildLeft ? right : left;
    memory = new MemoryAccount(scope, () -> {});
  }

  static Operator create(SpillFile left, SpillFile right, JoinPlan plan, TaskScope scope) {
    return Operators.concatenate(new PiecewiseJoin(left, right, plan, scope)::nextPass);
  }

  private @Nullable Operator nextPass() {
    memory.release();
    if (done) {
      return null;
    }
    BatchBuilder piece = readPiece();
    buildRowsLeft -= piece.rows();
    done = buildRowsLeft == 0;
    JoinTable table = new JoinTable(piece, plan, buildLeft, scope);
    memory.settleAt(piece.retainedBytes() + table.indexBytes());
    history.rewind();
    return Prober.create(plan, table, buildLeft, done, scope).join(probe.read(), history);
  }

  private BatchBuilder readPiece() {
    JoinPlan.Side side = plan.side(buildLeft);
    BatchBuilder piece = new BatchBuilder(side.types());
    for (Batch batch = build.next(); batch != null; batch = build.next()) {
      piece.append(batch);
      boolean granted =
          memory.tryGrowTo(
              piece.retainedBytes() + JoinTable.estimateIndexBytes(piece, side),
              JoinTable.largestArrayBytes(piece));
      if (!granted && piece.rows() >= Batch.MAX_ROWS) {
        break;
      }
    }
    return piece;
  }
}
