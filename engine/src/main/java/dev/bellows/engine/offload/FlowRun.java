package dev.bellows.engine.offload;

import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Takes a flow's parcels in turn to a sink, each on the device if it can be and on the CPU if not.
 */
final class FlowRun<T> {
  /** A result this small needs no grant. */
  private static final long SMALL_RESULT = 1 << 20;

  /** After this many, memory is too short for smaller parcels to be worth trying. */
  private static final int MAX_SHORTAGES = 6;

  private static final Duration PATIENCE = Duration.ofMillis(200);

  private final Flow flow;
  private final Sink<T> sink;
  private final Offload owner;
  private final Policy policy;
  private final MemoryAccount result;
  private boolean first = true;
  private int shortages;

  /** The owner is the sink's. */
  FlowRun(Flow flow, Sink<T> sink, Offload owner) {
    this.flow = flow;
    this.sink = sink;
    this.owner = owner;
    policy = owner.policy();
    result = new MemoryAccount(owner.scope, () -> {});
  }

  Supplier<@Nullable T> start() {
    Optional<Threshold> minimum = minimum();
    if (minimum.isEmpty()) {
      return onCpu(Operators.atEnd(flow.restOnCpu(Reason.SMALL), flow::release), Reason.SMALL);
    }
    return Sink.concatenate(() -> nextPart(minimum.get()));
  }

  private @Nullable Supplier<@Nullable T> nextPart(Threshold minimum) {
    result.release();
    owner.scope.checkCancelled();
    Parcel parcel = flow.take();
    boolean isFirst = first;
    first = false;
    if (parcel == null && isFirst) {
      // An aggregate with no keys has a row even then.
      return onCpu(flow.onCpu(countRead -> Operator.EMPTY, Reason.SMALL), Reason.SMALL);
    }
    if (parcel == null) {
      flow.release();
      return null;
    }
    if (!parcel.size().plus(flow.otherInput()).reaches(minimum)) {
      return onCpu(parcel, Reason.SMALL);
    }
    if (!parcel.size().fits(flow.limit)) {
      return divide(parcel);
    }
    try {
      return onDevice(parcel);
    } catch (Declined e) {
      return recover(parcel, e);
    }
  }

  /** Empty if the CPU should do all of it. */
  private Optional<Threshold> minimum() {
    List<Cost> costs = new ArrayList<>(flow.stages().stream().map(Stage::cost).toList());
    costs.add(sink.cost(costs.get(costs.size() - 1).columns()));
    boolean onlyCopies =
        costs.size() == 2 && costs.get(0).savedNanos() <= 0 && costs.get(1).savedNanos() <= 0;
    boolean mayBeWasted =
        policy.estimates()
            && flow.mayBeCutShort
            && flow.stages().stream().noneMatch(Stage::drainsInput);
    return onlyCopies || mayBeWasted ? Optional.empty() : policy.minimum(costs);
  }

  private Supplier<@Nullable T> recover(Parcel parcel, Declined declined) {
    owner.explain(declined);
    if (declined.reason() == Reason.MEMORY
        && ++shortages <= MAX_SHORTAGES
        && parcel.size().rows() > Batch.MAX_ROWS) {
      flow.limit = parcel.size().half();
      return divide(parcel);
    }
    return declined.reason() == Reason.UNSUPPORTED
        ? decodeOnCpu(parcel, declined.reason())
        : onCpu(parcel, declined.reason());
  }

  private Supplier<@Nullable T> divide(Parcel parcel) {
    List<Parcel> halves =
        flow.stages().stream().anyMatch(Stage::needsWholeInput) ? List.of() : parcel.halves();
    if (halves.isEmpty()) {
      return decodeOnCpu(parcel, Reason.MEMORY);
    }
    flow.putBack(halves);
    return () -> null;
  }

  /** Decoded rows can be cut to any size, so the later stages may yet run on the device. */
  private Supplier<@Nullable T> decodeOnCpu(Parcel parcel, Reason reason) {
    return flow.source instanceof BatchSource
        ? onCpu(parcel, reason)
        : offerAgain(flow.read(parcel::open, reason), flow.linksInReader());
  }

  private Supplier<@Nullable T> offerAgain(Operator input, int firstLink) {
    Operator rows = input;
    for (Link link : flow.links.subList(firstLink, flow.links.size())) {
      rows =
          Offload.counted(
              link.owner().within(flow.limit).apply(rows, link.stage()), link::countOutput);
    }
    return owner.within(flow.limit).drain(rows, sink);
  }

  private Supplier<@Nullable T> onCpu(Parcel parcel, Reason reason) {
    return onCpu(flow.onCpu(parcel::open, reason), reason);
  }

  private Supplier<@Nullable T> onCpu(Operator rows, Reason reason) {
    return sink.onCpu(owner.metered(rows, reason));
  }

  private Supplier<@Nullable T> onDevice(Parcel parcel) {
    awaitKernels();
    long bytes = Policy.MEMORY_FOR_A_BYTE * parcel.size().plus(flow.otherInput()).bytes();
    while (true) {
      try {
        return policy
            .device()
            .run(bytes, policy.forced() ? PATIENCE : Duration.ZERO, work -> attempt(parcel, work))
            .get();
      } catch (Declined e) {
        if (e.reason() != Reason.WAITING
            || !policy.forced()
            || Thread.currentThread().isInterrupted()) {
          throw e;
        }
        owner.scope.checkCancelled();
      }
    }
  }

  private void awaitKernels() {
    List<Device.Step> steps = Attempt.steps(flow.links, policy.device());
    if (policy.forced()) {
      steps.forEach(Device.Step::compile);
    } else if (steps.stream().filter(step -> !step.isReady()).count() > 0) {
      throw new Declined(Reason.WAITING, "a kernel is being compiled");
    }
  }

  /** Returns what to do once the job has ended well. */
  private Supplier<Supplier<@Nullable T>> attempt(Parcel parcel, Work work) {
    Attempt attempt = new Attempt(policy.device(), work);
    Attempt.Progress progress = attempt.advance(parcel, flow.links);
    work.keepOnly(progress.table());
    if (progress.links() == flow.links.size()) {
      Supplier<@Nullable T> items = sink.onDevice(work, progress.table(), this::mayHold);
      attempt.count(owner.meter, progress.table().rows());
      return () -> {
        attempt.commit();
        return items;
      };
    }
    Supplier<@Nullable Batch> rows =
        BatchSink.INSTANCE.onDevice(work, progress.table(), this::mayHold);
    return () -> {
      attempt.commit();
      Link stuck = flow.links.get(progress.links());
      stuck.owner().noteRefusal();
      return offerAgain(stuck.onCpu(rows::get, Reason.UNSUPPORTED), progress.links() + 1);
    };
  }

  private boolean mayHold(long bytes) {
    return bytes <= SMALL_RESULT || result.tryHold(bytes);
  }
}
