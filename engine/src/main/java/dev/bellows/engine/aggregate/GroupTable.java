package dev.bellows.engine.aggregate;

import dev.bellows.engine.hash.GroupKeys;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Grouping;
import dev.bellows.kernel.device.Reduction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Groups and their running values, in memory. */
final class GroupTable {
  private static final int HOSTED_BYTES_FOR_ONE_IN_A_COLUMN = 2;

  private final int[] keyOrdinals;
  private final @Nullable GroupKeys keys;
  private final List<Accumulator> accumulators = new ArrayList<>();
  private final List<HostAggregate.State> hosted;
  private final int[] groups = new int[Batch.MAX_ROWS];
  private long rowsAdded;

  GroupTable(List<Type> keyTypes, List<Reduction> reductions, List<HostAggregate.State> hosted) {
    this.hosted = hosted;
    keyOrdinals = Operators.firstOrdinals(keyTypes.size());
    keys = keyTypes.isEmpty() ? null : new GroupKeys(keyTypes);
    for (Reduction reduction : reductions) {
      accumulators.add(Accumulator.create(reduction, keys != null));
    }
  }

  /** Makes each row a group of its own. */
  static Batch ungrouped(Batch batch, Grouping grouping, int[] identity) {
    Column[] columns =
        Arrays.copyOf(batch.columns, grouping.keyCount() + grouping.reductions().size());
    for (int i = 0; i < grouping.reductions().size(); i++) {
      Accumulator accumulator = Accumulator.create(grouping.reductions().get(i), true);
      accumulator.reserve(batch.rows);
      accumulator.add(batch, identity);
      columns[grouping.keyCount() + i] = accumulator.result(batch.rows);
    }
    return new Batch(columns, batch.rows);
  }

  void add(Batch batch) {
    if (keys != null) {
      keys.insert(batch.select(keyOrdinals), groups);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.reserve(size());
      accumulator.add(batch, groups);
    }
    hosted.forEach(state -> state.add(batch, groups, size()));
    rowsAdded += batch.rows;
  }

  /** With no keys there is always one group. */
  int size() {
    return keys == null ? 1 : keys.size();
  }

  /** The oldest group among the last batch's rows. */
  int oldestTouched(int rows) {
    int oldest = Integer.MAX_VALUE;
    for (int row = 0; row < rows; row++) {
      oldest = Math.min(oldest, groups[row]);
    }
    return oldest;
  }

  long rowsAdded() {
    return rowsAdded;
  }

  long retainedBytes() {
    long bytes = keys == null ? 0 : keys.retainedBytes();
    for (Accumulator accumulator : accumulators) {
      bytes += accumulator.retainedBytes();
    }
    return bytes + hosted.stream().mapToLong(HostAggregate.State::retainedBytes).sum();
  }

  boolean tryReserve(MemoryAccount memory) {
    long largest = keys == null ? 0 : keys.largestArrayBytes();
    for (Accumulator accumulator : accumulators) {
      largest = Math.max(largest, accumulator.retainedBytes());
    }
    for (HostAggregate.State state : hosted) {
      largest = Math.max(largest, state.retainedBytes() / HOSTED_BYTES_FOR_ONE_IN_A_COLUMN);
    }
    return memory.tryGrowTo(retainedBytes(), largest);
  }

  Operator results() {
    return columns(state -> state.results(size()));
  }

  /** Results that can be merged. */
  Operator buffers() {
    return columns(state -> state.buffers(size()));
  }

  private Operator columns(Function<HostAggregate.State, Column[]> ofHosted) {
    List<Column> columns = new ArrayList<>();
    if (keys != null) {
      Collections.addAll(columns, keys.keys().columns);
    }
    for (Accumulator accumulator : accumulators) {
      accumulator.reserve(size());
      columns.add(accumulator.result(size()));
    }
    hosted.forEach(state -> Collections.addAll(columns, ofHosted.apply(state)));
    return Operators.of(new Batch(columns.toArray(new Column[0]), size()));
  }
}
