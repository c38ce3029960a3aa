package dev.bellows.engine.aggregate;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.nested.Unpacker;
import java.util.List;

/**
 * Each group's values that are not null, as an array. That is its buffer too.
 *
 * @param merges whether its input is such arrays
 */
public record Collected(int column, FieldLayout layout, boolean keepsRepeats, boolean merges)
    implements HostAggregate {
  @Override
  public List<Type> bufferTypes() {
    return List.of(Type.BYTES);
  }

  @Override
  public HostAggregate merging(int firstColumn) {
    return new Collected(firstColumn, layout, keepsRepeats, true);
  }

  @Override
  public State open(TaskScope scope) {
    Members members = new Members(layout.type, keepsRepeats);
    Unpacker unpacker = new Unpacker();
    ColumnBuffer buffer = new ColumnBuffer();
    return new State() {
      @Override
      public void add(Batch batch, int[] groups, int groupCount) {
        if (!merges) {
          members.add(batch.columns[column], batch.rows, row -> groups[row], null);
          return;
        }
        Lists lists = unpacker.lists(batch.columns[column], batch.rows, layout);
        int[] owners = lists.owners(buffer);
        members.add(
            lists.elements(), lists.elementCount(), element -> groups[owners[element]], null);
      }

      @Override
      public long retainedBytes() {
        return members.retainedBytes();
      }

      @Override
      public Column[] buffers(int groupCount) {
        int[] starts = members.starts(groupCount);
        Column values =
            new ColumnBuffer()
                .gather(members.pairs().columns[1], members.byGroup(starts), starts[groupCount]);
        return new Column[] {
          new Packer(Integer.MAX_VALUE).arrays(new Lists(values, starts, null, groupCount), layout)
        };
      }
    };
  }
}
