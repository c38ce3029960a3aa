package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.Stopwatch;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A source and the stages that have been put after it so far. Nothing runs until its rows are asked
 * for, so by then it holds all that can stay on the device together.
 *
 * <p>The first link stands for reading the source.
 */
final class Flow implements Operator {
  final Source source;
  final List<Link> links = new ArrayList<>();
  private final Deque<Parcel> waiting = new ArrayDeque<>();
  private final List<Flow> joined = new ArrayList<>();
  private @Nullable Operator batches;

  /** The most rows or bytes of a parcel. */
  Size limit;

  /** Whether its reader may stop early, as a LIMIT does. */
  boolean mayBeCutShort;

  Flow(Source source, Offload owner, Size limit) {
    this.source = source;
    this.limit = limit;
    links.add(new Link(new Reading(source.cost()), owner));
  }

  @Override
  public @Nullable Batch next() {
    if (batches == null) {
      batches =
          Stopwatch.timed(drain(BatchSink.INSTANCE)::get, links.get(links.size() - 1).clock());
    }
    return batches.next();
  }

  <T> Supplier<@Nullable T> drain(Sink<T> sink) {
    return new FlowRun<>(this, sink, links.get(0).owner().unmetered()).start();
  }

  @Nullable Parcel take() {
    return waiting.isEmpty() ? source.next(limit) : waiting.pop();
  }

  void putBack(List<Parcel> parcels) {
    for (int i = parcels.size() - 1; i >= 0; i--) {
      waiting.push(parcels.get(i));
    }
  }

  /** The flow's one parcel, if that is all of it. Looking loses nothing. */
  Optional<Parcel> whole() {
    Parcel first = take();
    if (first == null) {
      return Optional.empty();
    }
    waiting.push(first);
    return waiting.size() == 1 && source.hasEnded() && first.size().fits(limit)
        ? Optional.of(first)
        : Optional.empty();
  }

  /** The other flow's memory is kept until this one ends. */
  void hold(Flow other) {
    joined.add(other);
  }

  void release() {
    waiting.clear();
    source.release();
    joined.forEach(Flow::release);
  }

  List<Stage> stages() {
    return links.stream().map(Link::stage).toList();
  }

  Size otherInput() {
    return stages().stream().map(Stage::otherInput).reduce(Size.ZERO, Size::plus);
  }

  /** How many links the CPU's reader stands for. */
  int linksInReader() {
    return 1 + source.stagesInReader();
  }

  /** All that is left, on the CPU. */
  Operator restOnCpu(Reason reason) {
    return onCpu(
        countRead ->
            Operators.inTurn(List.of(() -> readWaiting(countRead), () -> source.rest(countRead))),
        reason);
  }

  Operator onCpu(Function<LongConsumer, Operator> open, Reason reason) {
    Operator rows = read(open, reason);
    for (Link link : links.subList(linksInReader(), links.size())) {
      rows = link.onCpu(rows, reason);
    }
    return rows;
  }

  /** Runs only the CPU's reader. */
  Operator read(Function<LongConsumer, Operator> open, Reason reason) {
    List<Link> done = links.subList(0, linksInReader());
    LongConsumer countRead =
        rows -> {
          done.stream()
              .map(link -> link.owner().meter)
              .distinct()
              .forEach(meter -> meter.count(reason, rows));
          done.subList(0, done.size() - 1).forEach(link -> link.countOutput(rows));
        };
    return done.get(done.size() - 1).measured(open.apply(countRead));
  }

  private Operator readWaiting(LongConsumer countRead) {
    return Operators.concatenate(() -> waiting.isEmpty() ? null : waiting.pop().open(countRead));
  }

  private record Reading(@Override Cost cost) implements Stage {
    @Override
    public Operator onCpu(Operator input) {
      return input;
    }

    @Override
    public Table onDevice(Attempt attempt, Table input) {
      return input;
    }
  }
}
