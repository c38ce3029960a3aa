package dev.bellows.spark.gpu;

import dev.bellows.cuda.Background;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.GpuOptions;
import dev.bellows.cuda.Gpus;
import dev.bellows.cuda.Gpus.Found;
import dev.bellows.cuda.Gpus.Missing;
import dev.bellows.cuda.Supervision;
import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import dev.bellows.engine.offload.ThresholdFile;
import dev.bellows.spark.Settings;
import dev.bellows.spark.fault.ExecutorFaults;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** This process's GPU. It is opened and checked once, in the background. */
public final class ExecutorGpu {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorGpu.class);

  private static volatile ExecutorGpu current =
      new ExecutorGpu(GpuOptions.defaults(), Optional.empty(), null);

  /** A card that has passed its self-check, or else what is missing, if anything is. */
  private record Outcome(@Nullable CudaDevice device, @Nullable String missing) {}

  private final GpuOptions options;
  private final boolean hasDriver;
  private final FutureTask<Outcome> opening = new FutureTask<>(this::open);
  private final AtomicBoolean started = new AtomicBoolean();
  private final Optional<ThresholdFile> thresholds;
  private final @Nullable ExecutorFaults faults;

  private ExecutorGpu(
      GpuOptions options, Optional<ThresholdFile> thresholds, @Nullable ExecutorFaults faults) {
    this.thresholds = thresholds;
    this.faults = faults;
    this.options = options;
    hasDriver = options.libraries().driver().isPresent();
  }

  public static ExecutorGpu get() {
    return current;
  }

  public static boolean hasDriver() {
    return current.hasDriver;
  }

  static boolean isReady() {
    return current.device().isPresent();
  }

  /** In local mode a process may run one application after another. */
  static ExecutorGpu configure(
      GpuOptions options, Optional<ThresholdFile> thresholds, @Nullable ExecutorFaults faults) {
    ExecutorGpu gpu = new ExecutorGpu(options, thresholds, faults);
    current = gpu;
    return gpu;
  }

  /** With {@code forced} it waits, and fails, naming what is missing, if there is no GPU. */
  void start(boolean forced) {
    if (!hasDriver) {
      opening.run();
    } else if (!started.getAndSet(true)) {
      Background.newThread("bellows-gpu-start", opening).start();
    }
    String missing = forced ? outcome().missing : null;
    if (missing != null) {
      throw new IllegalStateException(Settings.DEVICE + "=gpu, but " + missing);
    }
  }

  /** Empty until it has started, and once it has failed. */
  public Optional<CudaDevice> device() {
    return startedDevice().filter(device -> device.failure().isEmpty());
  }

  /** Even if it has failed. */
  Optional<CudaDevice> startedDevice() {
    return opening.isDone() ? Optional.ofNullable(outcome().device) : Optional.empty();
  }

  void ban(Set<String> kernels) {
    if (faults != null && !kernels.isEmpty()) {
      faults.ban(kernels);
    }
  }

  boolean isStarting() {
    return !opening.isDone();
  }

  /** The thresholds that are given take the place of the file's. */
  Optional<Policy> policy(
      boolean forced, @Nullable Threshold minimum, @Nullable Threshold maximum) {
    start(forced);
    return device()
        .map(
            device -> {
              Optional<ThresholdFile.Line> line =
                  thresholds.flatMap(file -> file.lineFor(device.name()));
              return new Policy(
                  device,
                  forced,
                  minimum != null ? minimum : line.map(ThresholdFile.Line::minimum).orElse(null),
                  maximum != null ? maximum : line.map(ThresholdFile.Line::maximum).orElse(null));
            });
  }

  private Outcome outcome() {
    try {
      return opening.get();
    } catch (InterruptedException e) {
      throw Failure.rethrow(e);
    } catch (ExecutionException e) {
      throw new IllegalStateException(e.getCause());
    }
  }

  private Outcome open() {
    try {
      Gpus.Result result =
          Gpus.open(
              options, faults == null || !hasDriver ? Supervision.plain() : faults.supervise());
      if (result instanceof Gpus.Absent absent) {
        LOG.atLevel(hasDriver ? Level.WARN : Level.DEBUG)
            .log("Bellows uses no GPU: {}", absent.reason());
        return new Outcome(null, absent instanceof Missing ? absent.reason() : null);
      }
      return new Outcome(checked(((Found) result).device()), null);
    } catch (RuntimeException | LinkageError e) {
      LOG.error("The GPU did not start, so this executor will not use it", e);
      return new Outcome(null, null);
    }
  }

  private @Nullable CudaDevice checked(CudaDevice device) {
    List<String> problems = SelfCheck.problems(device);
    if (!problems.isEmpty()) {
      LOG.error(
          "THE {} FAILED BELLOWS'S SELF-CHECK, and this executor will not use it: {}",
          device.name(),
          problems);
      device.close();
      return null;
    }
    LOG.info("Bellows uses the {}: {}", device.name(), device.rates());
    if (faults != null) {
      faults.onCardReady(device);
    }
    return device;
  }
}
