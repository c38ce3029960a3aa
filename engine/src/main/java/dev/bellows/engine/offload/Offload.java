package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.Stopwatch;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One operator's way to the device, in one task. It joins the operator's work to the flow that its
 * input is, if it is one, so that rows stay on the device between operators.
 */
public final class Offload {
  private static final Logger LOG = System.getLogger(Offload.class.getName());
  private static final int REFUSALS_KEPT = 1024;

  /** The operators that have lately met values with no kernel. Their other tasks would too. */
  private static final Set<Object> REFUSED =
      Collections.newSetFromMap(
          Collections.synchronizedMap(
              new LinkedHashMap<>() {
                @Override
                protected boolean removeEldestEntry(Map.Entry<Object, Boolean> eldest) {
                  return size() > REFUSALS_KEPT;
                }
              }));

  final Meter meter;
  final TaskScope scope;
  private final @Nullable Policy policy;
  private final Reason absence;
  private final Object identity;
  private final @Nullable Size limit;

  private Offload(
      @Nullable Policy policy,
      Reason absence,
      Object identity,
      Meter meter,
      TaskScope scope,
      @Nullable Size limit) {
    this.policy = policy;
    this.absence = absence;
    this.identity = identity;
    this.meter = meter;
    this.scope = scope;
    this.limit = limit;
  }

  /** The identity is equal in all the operator's tasks. */
  public static Offload to(Policy policy, Object identity, Meter meter, TaskScope scope) {
    return new Offload(policy, Reason.ABSENT, identity, meter, scope, null);
  }

  /** Does everything on the CPU, for this reason. */
  public static Offload none(Reason reason, Meter meter, TaskScope scope) {
    return new Offload(null, reason, reason, meter, scope, null);
  }

  /** Counts an operator's rows without parting it from its flow. */
  public static Operator counted(Operator input, LongConsumer counter) {
    if (input instanceof Flow flow) {
      int last = flow.links.size() - 1;
      flow.links.set(last, flow.links.get(last).counting(counter));
      return flow;
    }
    return Operators.counted(input, counter);
  }

  /** Times what gives the input's rows, wherever it is in a flow. */
  public static Operator timed(Operator input, LongConsumer countNanos) {
    if (input instanceof Flow flow) {
      int last = flow.links.size() - 1;
      flow.links.set(last, flow.links.get(last).timing(countNanos));
      return flow;
    }
    return Stopwatch.timed(input, countNanos);
  }

  /** Notes that whoever reads these rows may want only the first few. */
  public static Operator readCautiously(Operator input) {
    if (input instanceof Flow flow) {
      flow.mayBeCutShort = true;
    }
    return input;
  }

  /** Drains rows for a reader that is no operator. Rows that are on the host stay there. */
  public static <T> Supplier<@Nullable T> deliver(Operator input, Sink<T> sink) {
    return input instanceof Flow flow ? flow.drain(sink) : sink.onCpu(input);
  }

  /** For an operator's lesser stages, whose rows would count twice. */
  public Offload unmetered() {
    return new Offload(policy, absence, List.of(identity), Meter.NONE, scope, limit);
  }

  public Operator read(Source source) {
    return read(source, List.of(), List.of(), rows -> {});
  }

  /**
   * Reads a source whose reader on the CPU does some stages too. Each has an owner.
   *
   * @param countRead is told the rows before those stages
   */
  public Operator read(
      Source source, List<Stage> stages, List<Offload> owners, LongConsumer countRead) {
    Flow flow = new Flow(source, this, policy == null ? Size.ZERO : limit());
    counted(flow, countRead);
    for (int i = 0; i < stages.size(); i++) {
      flow.links.add(new Link(stages.get(i), owners.get(i)));
    }
    return flow.links.stream()
        .flatMap(link -> link.owner().obstacle(link.stage().hasKernels()).stream())
        .findFirst()
        .map(flow::restOnCpu)
        .orElse(flow);
  }

  public Operator apply(Operator input, Stage stage) {
    Optional<Reason> obstacle = obstacle(input, stage);
    if (obstacle.isPresent()) {
      return stage.onCpu(metered(input, obstacle.get()), obstacle.get());
    }
    Flow flow = flowOf(input, stage.cost().columns());
    if (!stage.needsWholeInput() || flow.whole().isPresent()) {
      return append(flow, stage);
    }
    return stage
        .inParts(policy().forced())
        .map(parts -> parts.combine().apply(append(flow, parts.part())))
        .orElseGet(() -> stage.onCpu(metered(flow, Reason.MEMORY)));
  }

  public <T> Supplier<@Nullable T> drain(Operator input, Sink<T> sink) {
    if (policy == null) {
      return sink.onCpu(metered(input, absence));
    }
    if (!(input instanceof Flow) && sink.cost(1).savedNanos() <= 0) {
      return sink.onCpu(metered(input, Reason.SMALL));
    }
    return new FlowRun<>(flowOf(input, sink.cost(1).columns()), sink, this).start();
  }

  /** For work that the operator does itself, as it has no kernels. */
  public Operator leftToCpu(Operator input) {
    return metered(input, policy == null ? absence : Reason.UNSUPPORTED);
  }

  /** Why a stage should not join its input's flow, if that is plain before any rows are read. */
  private Optional<Reason> obstacle(Operator input, Stage stage) {
    Optional<Reason> obstacle = obstacle(stage.hasKernels());
    // Seeing whether the input is one parcel costs encoding it.
    boolean encodes = obstacle.isEmpty() && !(input instanceof Flow) && stage.needsWholeInput();
    return encodes && !mayPay(BatchSource.costOf(stage.cost().columns()), stage.cost())
        ? Optional.of(Reason.SMALL)
        : obstacle;
  }

  Optional<Reason> obstacle(boolean hasKernels) {
    if (policy == null) {
      return Optional.of(absence);
    }
    boolean refused = !policy.forced() && REFUSED.contains(identity);
    return hasKernels && !refused ? Optional.empty() : Optional.of(Reason.UNSUPPORTED);
  }

  boolean mayPay(Cost source, Cost stage) {
    return policy()
        .minimum(List.of(source, stage, BatchSink.INSTANCE.cost(stage.columns())))
        .isPresent();
  }

  Flow flowOf(Operator input, int columns) {
    return input instanceof Flow flow
        ? flow
        : new Flow(new BatchSource(input, columns, scope), unmetered(), limit());
  }

  Flow append(Flow flow, Stage stage) {
    flow.links.add(new Link(stage, this));
    return flow;
  }

  Policy policy() {
    return Objects.requireNonNull(policy);
  }

  /** The same, with new flows' parcels no larger than this. */
  Offload within(Size parcelLimit) {
    return new Offload(policy, absence, identity, meter, scope, parcelLimit);
  }

  Operator metered(Operator input, Reason reason) {
    return meter.equals(Meter.NONE)
        ? input
        : Operators.counted(input, rows -> meter.count(reason, rows));
  }

  void noteRefusal() {
    REFUSED.add(identity);
  }

  void explain(Declined declined) {
    LOG.log(Level.DEBUG, "The device declined a parcel: {0}", declined.getMessage());
  }

  private Size limit() {
    return limit == null ? policy().limit() : limit;
  }
}
