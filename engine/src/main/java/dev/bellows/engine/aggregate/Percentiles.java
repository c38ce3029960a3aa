package dev.bellows.engine.aggregate;

import dev.bellows.engine.sort.TableSorter;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuffer;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Memory;
import dev.bellows.kernel.nested.Lists;
import dev.bellows.kernel.nested.Packer;
import dev.bellows.kernel.nested.Unpacker;
import java.util.Arrays;
import java.util.List;

/**
 * Exact percentiles of one-word numbers. Its buffer is the host's: for each distinct value, [24 as
 * 32 big-endian bits][an unsafe row of the value and its count], and then 32 bits of -1.
 *
 * @param fractions empty if it gives buffers; else it gives an array of doubles, or null with no
 *     values
 * @param stepsFromLower which of two ways to interpolate it takes
 */
public record Percentiles(
    int column, FieldLayout layout, boolean merges, List<Double> fractions, boolean stepsFromLower)
    implements HostAggregate {
  private static final int ROW_BYTES = 24;
  private static final int ENTRY_BYTES = Integer.BYTES + ROW_BYTES;

  @Override
  public List<Type> bufferTypes() {
    return List.of(Type.BYTES);
  }

  @Override
  public HostAggregate merging(int firstColumn) {
    return new Percentiles(firstColumn, layout, true, fractions, stepsFromLower);
  }

  @Override
  public State open(TaskScope scope) {
    return new Counts(this, scope);
  }

  private static final class Counts implements State {
    private final Percentiles plan;
    private final TaskScope scope;
    private final Members members;
    private final Unpacker values = new Unpacker();
    private final Unpacker counts = new Unpacker();
    private final ColumnBuffer buffer = new ColumnBuffer();

    Counts(Percentiles plan, TaskScope scope) {
      this.plan = plan;
      this.scope = scope;
      members = new Members(plan.layout.type, false);
    }

    @Override
    public void add(Batch batch, int[] groups, int groupCount) {
      Column input = batch.columns[plan.column];
      if (!plan.merges) {
        members.add(input, batch.rows, groups, null);
        return;
      }
      int total =
          Math.toIntExact(
              ByteBoundedOperator.byteCount(batch.select(new int[] {plan.column}), 0, batch.rows)
                  / ENTRY_BYTES);
      long[] slices = buffer.values(total);
      int[] owners = buffer.positions(total);
      int count = 0;
      for (int row = 0; row < batch.rows; row++) {
        long slice = input.slice(row);
        for (int at = Slices.start(slice);
            at + ENTRY_BYTES < Slices.end(slice);
            at += ENTRY_BYTES) {
          slices[count] = Slices.of(at + Integer.BYTES, ROW_BYTES);
          owners[count++] = groups[row];
        }
      }
      Column entries = Column.ofSlices(input.bytes, slices, null);
      members.add(
          values.field(entries, count, 2, 0, plan.layout),
          count,
          owners,
          counts.field(entries, count, 2, 1, FieldLayout.LONG).values);
    }

    @Override
    public long retainedBytes() {
      return members.retainedBytes() + (long) ENTRY_BYTES * members.size();
    }

    @Override
    public Column[] buffers(int groupCount) {
      Batch pairs = members.pairs();
      Column[] fields = {pairs.columns[1], Column.ofNumbers(Type.INT64, members.counts, null)};
      Column entries =
          new Packer(Integer.MAX_VALUE)
              .structs(fields, List.of(plan.layout, FieldLayout.LONG), null, pairs.rows);
      int[] starts = members.starts(groupCount);
      int[] order = members.byGroup(starts);
      ColumnBuilder result = new ColumnBuilder(Type.BYTES);
      for (int group = 0; group < groupCount; group++) {
        int at =
            result.appendBlank(
                Math.multiplyExact(starts[group + 1] - starts[group], ENTRY_BYTES) + Integer.BYTES);
        for (int i = starts[group]; i < starts[group + 1]; i++, at += ENTRY_BYTES) {
          Memory.writeInt(result.bytes(), at, Integer.reverseBytes(ROW_BYTES));
          System.arraycopy(
              entries.bytes,
              Slices.start(entries.values[order[i]]),
              result.bytes(),
              at + Integer.BYTES,
              ROW_BYTES);
        }
        Memory.writeInt(result.bytes(), at, -1);
      }
      return new Column[] {result.view()};
    }

    @Override
    public Column[] results(int groupCount) {
      if (plan.fractions.isEmpty()) {
        return buffers(groupCount);
      }
      int[] starts = members.starts(groupCount);
      int[] order = TableSorter.sort(members.pairs(), Members.BY_BOTH, scope::checkCancelled);
      long[] through = new long[order.length + 1];
      for (int i = 0; i < order.length; i++) {
        through[i + 1] = through[i] + members.counts[order[i]];
      }
      Column sorted = new ColumnBuffer().gather(members.pairs().columns[1], order, order.length);
      ColumnBuilder results = new ColumnBuilder(Type.FLOAT64);
      boolean[] nulls = new boolean[groupCount];
      int[] firsts = new int[groupCount + 1];
      for (int group = 0; group < groupCount; group++) {
        nulls[group] = starts[group] == starts[group + 1];
        for (int i = 0; i < plan.fractions.size() && !nulls[group]; i++) {
          results.appendWord(
              Double.doubleToRawLongBits(
                  percentile(
                      sorted, through, starts[group], starts[group + 1], plan.fractions.get(i))));
        }
        firsts[group + 1] = results.rows();
      }
      return new Column[] {
        new Packer(Integer.MAX_VALUE)
            .arrays(new Lists(results.view(), firsts, nulls, groupCount), FieldLayout.DOUBLE)
      };
    }

    /** {@code through[i]} counts the values before the sorted entry {@code i}. */
    private double percentile(Column sorted, long[] through, int from, int to, double fraction) {
      double position = (double) (through[to] - through[from] - 1) * fraction;
      double below = Math.floor(position);
      double above = Math.ceil(position);
      int lower = entryOf(through, from, to, through[from] + (long) below);
      int higher = entryOf(through, from, to, through[from] + (long) above);
      return sorted.compare(lower, sorted, higher) == 0
          ? real(sorted, lower)
          : plan.stepsFromLower
              ? real(sorted, lower)
                  + (position - below) * (real(sorted, higher) - real(sorted, lower))
              : (above - position) * real(sorted, lower)
                  + (position - below) * real(sorted, higher);
    }

    private static int entryOf(long[] through, int from, int to, long index) {
      int found = Arrays.binarySearch(through, from, to, index);
      return found >= 0 ? found : -found - 2;
    }

    private static double real(Column numbers, int row) {
      return numbers.type.isFloating()
          ? Double.longBitsToDouble(numbers.values[row])
          : (double) numbers.values[row];
    }
  }
}
