package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Keeps one row of each group, of those whose key is not null. Its buffer is the key, then the
 * columns that it carries.
 *
 * @param columns the key's, and then the others'
 */
@SuppressWarnings("ArrayRecordComponent")
public record Picked(Kind kind, int[] columns, @Override List<Type> bufferTypes)
    implements HostAggregate {
  /** Of rows with equal least or greatest keys, the last is kept. */
  public enum Kind {
    FIRST,
    LAST,
    LEAST,
    GREATEST
  }

  @Override
  public HostAggregate merging(int firstColumn) {
    return new Picked(
        kind, IntStream.range(firstColumn, firstColumn + columns.length).toArray(), bufferTypes);
  }

  @Override
  public State open(TaskScope scope) {
    return new Rows(this);
  }

  private static final class Rows implements State {
    private static final int MIN_GARBAGE_BYTES = 1 << 18;

    private final Picked plan;
    private BatchBuilder kept;
    private long liveBytes;

    /**
     * For each group: 0, or its kept row plus 1, or while a batch is read minus that for a row of
     * it.
     */
    private int[] best = {};

    Rows(Picked plan) {
      this.plan = plan;
      kept = new BatchBuilder(plan.bufferTypes);
    }

    @Override
    public void add(Batch batch, int[] groups, int groupCount) {
      reserve(groupCount);
      Column[] input = batch.select(plan.columns).columns;
      Column keptKeys = kept.view().columns[0];
      for (int row = 0; row < batch.rows; row++) {
        int rival = best[groups[row]];
        if (!input[0].isNull(row)
            && (rival == 0
                || beats(input[0], row, rival < 0 ? input[0] : keptKeys, Math.abs(rival) - 1))) {
          best[groups[row]] = -(row + 1);
        }
      }
      for (int row = 0; row < batch.rows; row++) {
        if (best[groups[row]] == -(row + 1)) {
          kept.appendRow(input, row);
          best[groups[row]] = kept.rows();
        }
      }
      if (kept.usedBytes() > 2 * liveBytes + 8L * groupCount + MIN_GARBAGE_BYTES) {
        dropBeaten(groupCount);
      }
    }

    private boolean beats(Column keys, int row, Column rivals, int rival) {
      return switch (plan.kind) {
        case FIRST -> false;
        case LAST -> true;
        case LEAST -> keys.compare(row, rivals, rival) <= 0;
        case GREATEST -> keys.compare(row, rivals, rival) >= 0;
      };
    }

    private void dropBeaten(int groupCount) {
      Column[] old = kept.view().columns;
      kept = new BatchBuilder(plan.bufferTypes);
      for (int group = 0; group < groupCount; group++) {
        if (best[group] != 0) {
          kept.appendRow(old, best[group] - 1);
          best[group] = kept.rows();
        }
      }
      liveBytes = kept.usedBytes();
    }

    private void reserve(int groupCount) {
      if (groupCount > best.length) {
        best = Arrays.copyOf(best, Math.max(groupCount, 2 * best.length));
      }
    }

    @Override
    public long retainedBytes() {
      return kept.retainedBytes() + 4L * best.length;
    }

    @Override
    public Column[] buffers(int groupCount) {
      reserve(groupCount);
      int[] rows = IntStream.range(0, groupCount).map(group -> best[group] - 1).toArray();
      return Stream.of(kept.view().columns)
          .map(column -> new ColumnBuffer().gatherOrNull(column, rows, groupCount))
          .toArray(Column[]::new);
    }
  }
}
