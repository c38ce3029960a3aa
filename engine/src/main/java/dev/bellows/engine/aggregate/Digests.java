package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Type;
import java.util.ArrayList;
import java.util.List;

/** A {@link Digest} of one-word numbers for each group, for approximate percentiles. */
public record Digests(int column, double error, @Override HostAggregate merger)
    implements MergedByHost {
  private static final int BYTES_FOR_A_GROUP = 96;

  @Override
  public State open(TaskScope scope) {
    List<Digest> digests = new ArrayList<>();
    return new State() {
      private long bytes;

      @Override
      public void add(Batch batch, int[] groups, int groupCount) {
        reserve(groupCount);
        Column input = batch.columns[column];
        boolean floating = input.type.isFloating();
        for (int row = 0; row < batch.rows; row++) {
          if (!input.isNull(row)) {
            long word = input.values[row];
            bytes +=
                digests
                    .get(groups[row])
                    .add(floating ? Double.longBitsToDouble(word) : (double) word);
          }
        }
      }

      private void reserve(int groupCount) {
        while (digests.size() < groupCount) {
          digests.add(new Digest(error));
        }
      }

      @Override
      public long retainedBytes() {
        return bytes + (long) BYTES_FOR_A_GROUP * digests.size();
      }

      @Override
      public Column[] buffers(int groupCount) {
        reserve(groupCount);
        ColumnBuilder result = new ColumnBuilder(Type.BYTES);
        for (int group = 0; group < groupCount; group++) {
          scope.checkCancelled();
          digests.set(group, new Digest(error)).appendTo(result);
        }
        return new Column[] {result.view()};
      }
    };
  }
}
