package dev.bellows.cuda.step;

import dev.bellows.cuda.driver.Arena;
import dev.bellows.cuda.driver.Kernels;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.column.Batch;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntFunction;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** The launches that take one batch through a step. Between them, the host reads only a count. */
final class StepRun {
  private final WorkQueue queue;
  private final Arena arena;
  private final Kernels kernels;
  private final StepLayout layout;
  private final Batch input;
  private final DeviceBatch batch;

  StepRun(WorkQueue queue, Arena arena, Kernels kernels, StepLayout layout, Batch input) {
    this.queue = queue;
    this.arena = arena;
    this.kernels = kernels;
    this.layout = layout;
    this.input = input;
    batch = new DeviceBatch(arena, layout, input);
  }

  /** Empty if a kernel gave up. */
  Optional<Batch> execute() {
    if (!layout.aggregates()) {
      return project();
    }
    return layout.keys().isEmpty() ? reduceAll() : reduceByKey();
  }

  private Optional<Batch> project() {
    long selection = allocateSelection();
    launch("choose_rows", batch.rows, selection);
    launch("count_chosen", 1, selection);
    return withResultRows(
        rows -> collect(rows, results -> launch("project_rows", batch.rows, selection, results)));
  }

  private Optional<Batch> reduceAll() {
    long states = reduce(0, 1);
    return withResultRows(groups -> finish(states, groups));
  }

  private Optional<Batch> reduceByKey() {
    long capacity = 4L * Integer.highestOneBit(batch.rows);
    long leaders = arena.allocateFilled(4 * capacity, 0xFF);
    long slots = arena.allocate(4L * batch.rows);
    long selection = allocateSelection();
    launch("find_slots", batch.rows, leaders, capacity - 1, slots);
    launch("choose_leaders", batch.rows, leaders, slots, selection);
    launch("count_chosen", 1, selection);
    launch("number_groups", batch.rows, leaders, slots, selection);
    return withResultRows(groups -> finish(reduce(slots, groups), groups));
  }

  /** Returns the groups' states. */
  private long reduce(long groupOfRow, int groups) {
    long states = arena.allocateFilled(8L * layout.stateWords() * groups, 0);
    launch("reduce_rows", batch.rows, groupOfRow, states, groups);
    return states;
  }

  private Optional<Batch> finish(long states, int groups) {
    return collect(groups, results -> launch("finish_groups", groups, states, groups, results));
  }

  private Optional<Batch> collect(int rows, LongConsumer write) {
    DeviceResult result = new DeviceResult(arena, layout, input, rows);
    write.accept(result.address);
    return withResultRows(same -> Optional.of(result.download()));
  }

  private Optional<Batch> withResultRows(IntFunction<Optional<Batch>> next) {
    OptionalInt rows = batch.awaitResultRows();
    return rows.isPresent() ? next.apply(rows.getAsInt()) : Optional.empty();
  }

  private long allocateSelection() {
    return arena.allocate(8 * ((batch.rows + 31L) / 32));
  }

  /** Every kernel takes the batch first. */
  private void launch(String kernel, int items, long... arguments) {
    long[] all =
        LongStream.concat(LongStream.of(batch.address), LongStream.of(arguments)).toArray();
    queue.launch(kernels.get(kernel), items, all);
  }
}
