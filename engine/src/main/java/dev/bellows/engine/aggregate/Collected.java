package dev.bellows.engine.aggregate;

import dev.bellows.engine.sort.TableSorter;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.nested.Unpacker;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Each group's values that are not null, as an array. That is its buffer too.
 *
 * @param setOrder present if the arrays have to be in the order of the host's sets
 * @param merges whether its input is such arrays
 * @param givesValue whether this is the aggregation's last step
 */
public record Collected(
    int column,
    FieldLayout layout,
    boolean keepsRepeats,
    @Nullable SetOrder setOrder,
    boolean merges,
    boolean givesValue)
    implements HostAggregate {
  @Override
  public List<Type> bufferTypes() {
    return List.of(Type.BYTES);
  }

  @Override
  public HostAggregate merging(int firstColumn) {
    return new Collected(firstColumn, layout, keepsRepeats, setOrder, true, givesValue);
  }

  @Override
  public State open(TaskScope scope) {
    return new Values(this, scope);
  }

  private static final class Values implements State {
    private final Collected plan;
    private final TaskScope scope;
    private final Members members;
    private final Unpacker unpacker = new Unpacker();
    private final ColumnBuffer buffer = new ColumnBuffer();

    /** For each group, the size of the largest array merged into it. */
    private int[] largest = {};

    Values(Collected plan, TaskScope scope) {
      this.plan = plan;
      this.scope = scope;
      members = new Members(plan.layout.type, plan.keepsRepeats);
    }

    @Override
    public void add(Batch batch, int[] groups, int groupCount) {
      Column input = batch.columns[plan.column];
      if (!plan.merges) {
        members.add(input, batch.rows, groups, null);
        return;
      }
      Lists lists = unpacker.lists(input, batch.rows, plan.layout);
      noteSizes(lists.starts(), groups, batch.rows, groupCount);
      int[] owners = lists.owners(buffer);
      for (int i = 0; i < lists.elementCount(); i++) {
        owners[i] = groups[owners[i]];
      }
      members.add(lists.elements(), lists.elementCount(), owners, null);
    }

    private void noteSizes(int[] starts, int[] groups, int rows, int groupCount) {
      if (largest.length < groupCount) {
        largest = Arrays.copyOf(largest, 2 * groupCount);
      }
      for (int row = 0; row < rows; row++) {
        largest[groups[row]] = Math.max(largest[groups[row]], starts[row + 1] - starts[row]);
      }
    }

    @Override
    public long retainedBytes() {
      return members.retainedBytes() + 4L * largest.length;
    }

    /** The host reads a buffer into a new set, so its order does not show. */
    @Override
    public Column[] buffers(int groupCount) {
      return arrays(groupCount, false);
    }

    @Override
    public Column[] results(int groupCount) {
      return arrays(groupCount, plan.givesValue);
    }

    private Column[] arrays(int groupCount, boolean showsOrder) {
      int[] starts = members.starts(groupCount);
      int[] order =
          plan.setOrder != null && showsOrder
              ? inSetOrder(plan.setOrder, starts)
              : members.byGroup(starts);
      Column values = new ColumnBuffer().gather(members.pairs().columns[1], order, order.length);
      return new Column[] {
        new Packer(Integer.MAX_VALUE)
            .arrays(new Lists(values, starts, null, groupCount), plan.layout)
      };
    }

    private int[] inSetOrder(SetOrder order, int[] starts) {
      Batch pairs = members.pairs();
      long[] words = new long[pairs.rows];
      for (int i = 0; i < words.length; i++) {
        int group = (int) pairs.columns[0].values[i];
        int room = plan.merges ? largest[group] : starts[group + 1] - starts[group];
        words[i] = order.wordOf(pairs.columns[1], i, room);
      }
      Column[] keys = {pairs.columns[0], Column.ofNumbers(Type.INT64, words, null)};
      return TableSorter.sort(new Batch(keys, pairs.rows), Members.BY_BOTH, scope::checkCancelled);
    }
  }
}
