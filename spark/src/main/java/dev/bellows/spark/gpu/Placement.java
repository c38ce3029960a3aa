package dev.bellows.spark.gpu;

import dev.bellows.engine.offload.Meter;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.device.Reason;
import dev.bellows.learn.device.Offloader;
import dev.bellows.spark.Settings;
import dev.bellows.spark.fault.DriverFaults;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/**
 * Where one operator's work may run, and the metrics that say where it did. It is made on the
 * driver, and each task opens it against its own executor's GPU.
 *
 * @param id tells this operator from the others in its process's memory
 */
public record Placement(
    long id,
    Settings.DeviceChoice choice,
    @Nullable Threshold minimum,
    @Nullable Threshold maximum,
    Set<String> bannedKernels,
    List<SQLMetric> metrics)
    implements Meter, Serializable {
  private static final AtomicLong NEXT_ID = new AtomicLong();
  private static final TreeNodeTag<Boolean> ON_CPU = new TreeNodeTag<>("bellows.onCpu");

  /** Names and titles: first the device's rows, then the CPU's in the order of {@link Reason}. */
  private static final List<Map.Entry<String, String>> METRICS =
      List.of(
          Map.entry("gpuRows", "input rows on the GPU"),
          Map.entry("cpuRowsNoGpu", "input rows on the CPU: no working GPU"),
          Map.entry("cpuRowsSmall", "input rows on the CPU: too little work"),
          Map.entry("cpuRowsWaiting", "input rows on the CPU: GPU starting, compiling or busy"),
          Map.entry("cpuRowsMemory", "input rows on the CPU: too large, or out of memory"),
          Map.entry("cpuRowsUnsupported", "input rows on the CPU: no kernel"));

  /** None where no GPU can take part, since every metric costs every task some time. */
  public static Map<String, SQLMetric> createMetrics(SparkContext context) {
    Map<String, SQLMetric> metrics = new HashMap<>();
    if (Settings.device(SQLConf.get()) != Settings.DeviceChoice.CPU
        && (!context.isLocal() || ExecutorGpu.hasDriver())) {
      METRICS.forEach(
          one -> metrics.put(one.getKey(), SQLMetrics.createMetric(context, one.getValue())));
    }
    return metrics;
  }

  public static Placement of(SparkPlan node) {
    boolean metered = node.metrics().contains(METRICS.get(0).getKey());
    return of(
        node,
        metered ? METRICS.stream().map(one -> node.longMetric(one.getKey())).toList() : List.of());
  }

  public static long deviceRows(Map<String, SQLMetric> metrics) {
    SQLMetric rows = metrics.get(METRICS.get(0).getKey());
    return rows == null ? 0 : rows.value();
  }

  /** For work that is no operator's own. */
  public static Placement unmetered(SparkPlan node) {
    return of(node, List.of());
  }

  /** For a node whose rows must go on in step with its input, which a device would gather up. */
  public static void keepOnCpu(SparkPlan node) {
    node.setTagValue(ON_CPU, true);
  }

  /** For work outside any plan. The metrics are those of {@link #createMetrics}. */
  public static Placement of(SQLConf conf, boolean onCpu, Map<String, SQLMetric> metrics) {
    return of(
        conf,
        onCpu,
        METRICS.stream().flatMap(one -> Stream.ofNullable(metrics.get(one.getKey()))).toList());
  }

  private static Placement of(SparkPlan node, List<SQLMetric> metrics) {
    return of(node.conf(), node.getTagValue(ON_CPU).isDefined(), metrics);
  }

  private static Placement of(SQLConf conf, boolean onCpu, List<SQLMetric> metrics) {
    Settings.OffloadRange range = Settings.offloadRange(key -> conf.getConfString(key, ""));
    return new Placement(
        NEXT_ID.incrementAndGet(),
        onCpu ? Settings.DeviceChoice.CPU : Settings.device(conf),
        range.minimum(),
        range.maximum(),
        DriverFaults.bannedKernels(),
        metrics);
  }

  /** Whether the driver can tell that tasks will have GPUs, and so should be large. */
  public static boolean expectsGpus(SparkPlan plan) {
    return switch (Settings.device(plan.conf())) {
      case CPU -> false;
      case GPU -> true;
      case AUTO ->
          plan.sparkContext().isLocal()
              ? ExecutorGpu.isReady()
              : plan.sparkContext().conf().getInt("spark.executor.resource.gpu.amount", 0) > 0;
    };
  }

  public Offload open(TaskScope scope) {
    Meter meter = metrics.isEmpty() ? Meter.NONE : this;
    if (choice == Settings.DeviceChoice.CPU) {
      // Counted only for a node that is kept on the CPU: device=cpu has no such metrics.
      return Offload.none(Reason.UNSUPPORTED, meter, scope);
    }
    ExecutorGpu gpu = ExecutorGpu.get();
    gpu.ban(bannedKernels);
    boolean forced = choice == Settings.DeviceChoice.GPU;
    Optional<Policy> policy = gpu.policy(forced, minimum, maximum);
    return policy.isPresent()
        ? Offload.to(policy.get(), id, meter, scope)
        : Offload.none(gpu.isStarting() ? Reason.WAITING : Reason.ABSENT, meter, scope);
  }

  /** For one thread of a learner, which keeps off the cards that it suspects. */
  public Offloader openForLearning(Predicate<String> isSuspect) {
    if (choice == Settings.DeviceChoice.CPU) {
      return Offloader.NONE;
    }
    ExecutorGpu gpu = ExecutorGpu.get();
    gpu.ban(bannedKernels);
    return new Offloader(
        () ->
            gpu.policy(choice == Settings.DeviceChoice.GPU, minimum, maximum)
                .filter(
                    policy ->
                        gpu.device()
                            .filter(device -> !isSuspect.test(device.card().label()))
                            .isPresent()),
        metrics.isEmpty() ? Meter.NONE : this);
  }

  @Override
  public synchronized void count(@Nullable Reason reason, long rows) {
    metrics.get(reason == null ? 0 : 1 + reason.ordinal()).add(rows);
  }
}
