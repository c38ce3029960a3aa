package dev.bellows.spark.gpu;

import dev.bellows.cuda.Background;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.GpuOptions;
import dev.bellows.cuda.Gpus;
import dev.bellows.cuda.Gpus.Found;
import dev.bellows.cuda.Gpus.Missing;
import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import dev.bellows.engine.offload.ThresholdFile;
import dev.bellows.spark.Settings;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * This process's GPU. It is opened and checked once, in the background unless a task insists on it.
 */
public final class ExecutorGpu {
  private static final Logger LOG = LoggerFactory.getLogger(ExecutorGpu.class);

  private static volatile ExecutorGpu current = new ExecutorGpu(GpuOptions.defaults());

  /** A card that has passed its self-check, or else what is missing, if anything is. */
  private record Outcome(@Nullable CudaDevice device, @Nullable String missing) {}

  private final GpuOptions options;
  private final boolean hasDriver;
  private final FutureTask<Outcome> opening = new FutureTask<>(this::open);
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile Optional<ThresholdFile> thresholds = Optional.empty();

  private ExecutorGpu(GpuOptions options) {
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

  /**
   * In local mode a process may run one application after another, and keeps its card if it can.
   */
  public static synchronized ExecutorGpu configure(
      GpuOptions options, Optional<ThresholdFile> thresholds) {
    if (!current.started.get() || !options.on(current.options.card()).equals(current.options)) {
      current = new ExecutorGpu(options);
    }
    current.thresholds = thresholds;
    return current;
  }

  /** With {@code forced} it waits, and fails, naming what is missing, if there is no GPU. */
  public void start(boolean forced) {
    if (forced || !hasDriver) {
      started.set(true);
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
    return opening.isDone()
        ? Optional.ofNullable(outcome().device).filter(device -> device.failure().isEmpty())
        : Optional.empty();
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
      return new Outcome(null, "the GPU did not start: " + e.getCause());
    }
  }

  private Outcome open() {
    Gpus.Result result = Gpus.open(options);
    if (result instanceof Missing missing) {
      LOG.atLevel(hasDriver ? Level.WARN : Level.DEBUG)
          .log("Bellows uses no GPU: {}", missing.reason());
      return new Outcome(null, missing.reason());
    }
    CudaDevice device = ((Found) result).device();
    List<String> problems = SelfCheck.problems(device);
    if (!problems.isEmpty()) {
      LOG.error(
          "THE {} FAILED BELLOWS'S SELF-CHECK, and this executor will not use it: {}",
          device.name(),
          problems);
      return new Outcome(null, null);
    }
    LOG.info("Bellows uses the {}: {}", device.name(), device.rates());
    return new Outcome(device, null);
  }
}
