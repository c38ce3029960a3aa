package dev.bellows.cuda.step;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.step.StepLayout.Term;
import dev.bellows.cuda.work.Choice;
import dev.bellows.cuda.work.DeviceColumn;
import dev.bellows.cuda.work.HashTable;
import dev.bellows.cuda.work.Job;
import dev.bellows.cuda.work.Selecting;
import dev.bellows.cuda.work.Sorting;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Reduction;
import dev.bellows.kernel.device.Table;
import dev.bellows.kernel.device.Work;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Groups a table. With no keys, or keys from small dictionaries, one kernel filters and reduces.
 * Other keys go through a hash table first.
 */
public final class Aggregation {
  private static final int MAX_DIRECT_GROUPS = 1 << 16;
  private static final int LANES = 32;
  private static final int PLACE_WORDS = 3;

  /** Pays for clearing and merging a block's shared states. */
  private static final int ROWS_FOR_A_THREAD = 32;

  private final Job job;
  private final StepLayout layout;
  private final StepRun run;
  private long rowsPassed;

  public Aggregation(Job job, CudaStep step) {
    this.job = job;
    layout = step.layout;
    run = new StepRun(job, step);
  }

  public Work.Groups run(Table input, boolean groupsMayRepeat) {
    // A dictionary may hold a string twice, and then so would the result.
    boolean direct = layout.mayIndexDirectly() && (groupsMayRepeat || layout.keyCount() == 0);
    long groups = direct ? combinations(run.project(input)) : Long.MAX_VALUE;
    Table result =
        groups <= MAX_DIRECT_GROUPS ? byIds(input, (int) groups) : byHash(run.filter(input));
    return new Work.Groups(result, rowsPassed);
  }

  private static long combinations(Table keys) {
    long product = 1;
    for (DeviceColumn key : DeviceColumn.allOf(keys)) {
      long size = key.dictionary() == 0 ? Integer.MAX_VALUE : placeSize(key);
      product = Math.min(product * size, Integer.MAX_VALUE);
    }
    return product;
  }

  private static long placeSize(DeviceColumn key) {
    return key.entries() + (key.nulls() == 0 ? 0L : 1L);
  }

  private Table byIds(Table input, int groups) {
    Table keys = run.project(input);
    LongStream places =
        DeviceColumn.allOf(keys).stream()
            .flatMapToLong(key -> LongStream.of(key.values(), key.nulls(), placeSize(key)));
    long states = reduce(input, places, true, groups);
    if (layout.keyCount() == 0) {
      return finish(input, states, groups, DeviceColumn.integers(1, 0));
    }
    Choice met = Selecting.flagged(job, DeviceColumn.integers(groups, states), true);
    Table positions = met.positions(met.count());
    Table anyRows =
        Selecting.gather(
            job, DeviceColumn.integers(groups, states + 8L * groups), positions, false);
    return Selecting.gather(job, keys, anyRows, false)
        .beside(finish(input, states, groups, positions));
  }

  private Table byHash(Table input) {
    Table projected = run.project(input);
    Table keys = projected.select(IntStream.range(0, layout.keyCount()).toArray());
    Table distinct = new Table(List.of(), 1);
    Table groupOfRow;
    if (layout.keyCount() == 0) {
      groupOfRow = DeviceColumn.integers(input.rows(), job.allocateFilled(8L * input.rows(), 0));
    } else {
      HashTable table = HashTable.build(job, keys);
      distinct = table.distinctKeys(job);
      groupOfRow = table.groupOfRow();
    }
    int groups = distinct.rows();
    long states =
        reduce(input, LongStream.of(Selecting.valuesOf(groupOfRow), 0, groups), false, groups);
    Table reduced = finish(input, states, groups, DeviceColumn.integers(groups, 0));
    return distinct.beside(
        layout.sumsInOrder()
            ? interleave(reduced, sumInOrder(projected, groupOfRow, groups))
            : reduced);
  }

  /** Returns the groups' states. */
  private long reduce(Table input, LongStream places, boolean filters, int groups) {
    long words = (long) layout.stateWord(layout.reducers.size()) * groups;
    long states = job.allocateFilled(8 * words, 0);
    if (input.rows() > 0) {
      long copies = Long.highestOneBit(Math.min(LANES, StepSource.SHARED_WORDS / words));
      long[] batch = run.batch(input);
      long[] struct =
          Arrays.copyOf(
              LongStream.concat(LongStream.of(batch), places).toArray(),
              batch.length + PLACE_WORDS * layout.places());
      long threads = copies == 0 ? input.rows() : input.rows() / ROWS_FOR_A_THREAD;
      run.launch("reduce_rows", threads, struct, filters ? 1 : 0, groups, copies, states);
    }
    return states;
  }

  /** Positions at the address 0 stand for all groups. */
  private Table finish(Table input, long states, int groups, Table positions) {
    int count = positions.rows();
    List<DeviceColumn> columns =
        layout.reducers.stream().map(reducer -> allocate(reducer, input, count)).toList();
    long found = job.allocateFilled(8, 0);
    long targets = DeviceColumn.uploadTargets(job, columns);
    run.launch(
        "finish_groups",
        count,
        run.batch(input),
        groups,
        states,
        count,
        Selecting.valuesOf(positions),
        targets,
        found);
    rowsPassed = job.read(found);
    return DeviceColumn.table(columns, count);
  }

  private DeviceColumn allocate(Reducer reducer, Table input, int rows) {
    Type type = reducer.reduction().type();
    DeviceColumn room =
        DeviceColumn.allocate(job, type, rows, type == Type.WIDE_DECIMAL, reducer.mayBeNull());
    Term term = reducer.input();
    return term != null && reducer.isExtreme() ? run.withBytesOf(term, input, room) : room;
  }

  private List<DeviceColumn> sumInOrder(Table projected, Table groupOfRow, int groups) {
    Table addends =
        projected.select(IntStream.range(layout.keyCount(), projected.columns().size()).toArray());
    List<DeviceColumn> sums =
        addends.columns().stream()
            .map(addend -> DeviceColumn.allocate(job, Type.FLOAT64, groups, false, false))
            .toList();
    Sorting.Runs runs = Sorting.arrange(job, groupOfRow, groups);
    long[] arguments = {
      groups,
      runs.starts(),
      runs.members(),
      sums.size(),
      DeviceColumn.uploadSources(job, addends),
      DeviceColumn.uploadTargets(job, sums)
    };
    job.launch(Library.SORT, "sum_in_order", (long) LANES * groups * sums.size(), arguments);
    return sums;
  }

  /** Puts the two kinds of result back in the order of the plan's reductions. */
  private Table interleave(Table reduced, List<DeviceColumn> sums) {
    Iterator<DeviceColumn> others = DeviceColumn.allOf(reduced).iterator();
    Iterator<DeviceColumn> floating = sums.iterator();
    List<DeviceColumn> columns = new ArrayList<>();
    for (Reduction reduction : Objects.requireNonNull(layout.grouping).reductions()) {
      columns.add((reduction.kind() == Reduction.Kind.SUM_FLOATING ? floating : others).next());
    }
    return DeviceColumn.table(columns, reduced.rows());
  }
}
