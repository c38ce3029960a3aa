package dev.bellows.engine.window;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuffer;
import dev.bellows.kernel.column.Type;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the rows of sorted input whose rank in their partition is within a limit. */
@SuppressWarnings("ArrayRecordComponent")
public record GroupLimit(
    List<Type> types, int[] partitionKeys, int[] orderKeys, Ranking.Kind kind, int limit)
    implements Serializable {
  public Operator open(Operator input) {
    return new Run(input, this);
  }

  private static final class Run implements Operator {
    private final Operator input;
    private final GroupLimit plan;
    private final Boundaries partitions;
    private final Boundaries peers;
    private final boolean[] newPartition = new boolean[Batch.MAX_ROWS];
    private final boolean[] newPeer = new boolean[Batch.MAX_ROWS];
    private final int[] kept = new int[Batch.MAX_ROWS];
    private final BatchBuffer buffer = new BatchBuffer();
    private long rows;
    private long rank;

    Run(Operator input, GroupLimit plan) {
      this.input = input;
      this.plan = plan;
      partitions = new Boundaries(plan.types, plan.partitionKeys, true);
      peers =
          new Boundaries(
              plan.types,
              plan.kind == Ranking.Kind.ROW_NUMBER ? new int[0] : plan.orderKeys,
              false);
    }

    @Override
    public @Nullable Batch next() {
      while (rank <= plan.limit || plan.partitionKeys.length > 0) {
        Batch batch = input.next();
        if (batch == null) {
          return null;
        }
        int count = select(batch);
        if (count > 0) {
          return buffer.gather(batch, kept, count);
        }
      }
      return null;
    }

    private int select(Batch batch) {
      partitions.mark(batch, newPartition);
      peers.mark(batch, newPeer);
      int count = 0;
      for (int row = 0; row < batch.rows; row++) {
        rows = newPartition[row] ? 1 : rows + 1;
        if (newPartition[row] || newPeer[row] || plan.kind == Ranking.Kind.ROW_NUMBER) {
          rank = plan.kind == Ranking.Kind.DENSE_RANK && rows > 1 ? rank + 1 : rows;
        }
        kept[count] = row;
        count += rank <= plan.limit ? 1 : 0;
      }
      return count;
    }
  }
}
