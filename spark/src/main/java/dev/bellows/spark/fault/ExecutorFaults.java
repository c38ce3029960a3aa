package dev.bellows.spark.fault;

import com.codahale.metrics.Gauge;
import dev.bellows.cuda.Background;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.Supervision;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Fault;
import dev.bellows.cuda.driver.Health;
import dev.bellows.cuda.driver.Interceptor;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Questions;
import dev.bellows.spark.interop.Questions.Question;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.StringUtils;
import org.apache.spark.SparkContext$;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskContext$;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An executor's side of faults: it reports the first, and then exits or goes on with its CPU. */
public final class ExecutorFaults implements AutoCloseable {
  public static final int EXIT_CODE = 70;

  static final String EXITS =
      "the executor exits with code " + EXIT_CODE + ", and Spark runs its tasks elsewhere";
  static final String GOES_ON = "the executor goes on with its CPU alone";

  static final Question<String, FaultLedger.Restrictions> RESTRICTIONS =
      new Question<>("restrictions", String.class, FaultLedger.Restrictions.class);
  static final Question<FaultReport, Boolean> MAY_EXIT =
      new Question<>("fault", FaultReport.class, Boolean.class);
  static final Question<String, FaultFile> INJECTIONS =
      new Question<>("injections", String.class, FaultFile.class);

  private static final Logger LOG = LoggerFactory.getLogger(ExecutorFaults.class);

  // From a fault, the executor waits so long for the driver and nvidia-smi, and then for shutdown.
  private static final Duration REPORTING = Duration.ofSeconds(2);
  private static final Duration SHUTDOWN = Duration.ofSeconds(2);

  /** Lets Spark send the driver the failure of the task that met the fault. */
  private static final Duration LINGERING = Duration.ofMillis(300);

  private static final int LONGEST_TITLE = 200;

  private final PluginContext plugin;
  private final FaultSettings settings;
  private final Health health = new Health(this::onFault);
  private final CompletableFuture<Boolean> exiting = new CompletableFuture<>();
  private final Set<String> bannedKernels = ConcurrentHashMap.newKeySet();
  private final @Nullable Injection injection;
  private final InheritableThreadLocal<String> query = new InheritableThreadLocal<>();

  /** A card that fails as it starts holds no work, and would fail a replacement as well. */
  private volatile boolean cardIsInUse;

  public ExecutorFaults(PluginContext plugin) {
    this.plugin = plugin;
    settings = FaultSettings.of(plugin.conf());
    injection = plugin.conf().get(Settings.FAULTS, "").isBlank() ? null : new Injection(plugin);
    plugin
        .metricRegistry()
        .register("gpuFaults", (Gauge<Integer>) () -> health.fault().isPresent() ? 1 : 0);
    plugin
        .metricRegistry()
        .register(
            "gpuInjectedFaults",
            (Gauge<Long>) () -> injection == null ? 0 : injection.injector.injected());
  }

  /** Asks the driver which cards and kernels must not be used. */
  public Supervision supervise() {
    FaultLedger.Restrictions restrictions =
        RESTRICTIONS.ask(plugin, plugin.executorID()).orElse(FaultLedger.Restrictions.NONE);
    ban(restrictions.kernels());
    return new Supervision(
        health,
        injection == null ? Interceptor.NONE : injection.injector,
        settings.timeout(),
        restrictions.retiredCards()::contains,
        (card, kernel) ->
            bannedKernels.contains(kernel)
                || restrictions.kernelsByCard().getOrDefault(card, Set.of()).contains(kernel),
        ExecutorFaults::inThisTask);
  }

  public void ban(Set<String> kernels) {
    bannedKernels.addAll(kernels);
  }

  public void onCardReady(CudaDevice device) {
    if (injection != null) {
      injection.injector.arm(device);
    }
    cardIsInUse = true;
  }

  /** A task that comes after a fault waits for the decision, and never runs if that is to exit. */
  public void onTaskStart() {
    query.set(describe(TaskContext.get()));
    if (health.fault().isPresent() && exiting.join()) {
      Background.sleepForEver();
    }
  }

  /** Spark reports the failure only after this, by when the driver knows the real cause. */
  public void onTaskFailed(TaskFailedReason reason) {
    Optional<CudaException> foreign = ForeignFaults.in(reason, settings.depth());
    if (foreign.isPresent()) {
      cardIsInUse = true;
      health.giveUp(foreign.get());
      exiting.join();
    }
  }

  @Override
  public void close() {
    if (injection != null) {
      injection.close();
    }
  }

  private static Runnable inThisTask(Runnable work) {
    TaskContext context = TaskContext.get();
    return () -> {
      TaskContext$.MODULE$.setTaskContext(context);
      work.run();
    };
  }

  private static String describe(TaskContext task) {
    String execution = task.getLocalProperty("spark.sql.execution.id");
    String title =
        Objects.toString(
            task.getLocalProperty("spark.job.description"),
            task.getLocalProperty("callSite.short"));
    return (execution == null ? "" : "SQL execution " + execution + ", ")
        + "stage "
        + task.stageId()
        + (title == null
            ? ""
            : ", " + StringUtils.abbreviate(title, LONGEST_TITLE).replace('\n', ' '));
  }

  private boolean isLocal() {
    return plugin.executorID().equals(SparkContext$.MODULE$.DRIVER_IDENTIFIER());
  }

  private void onFault(Fault fault) {
    boolean wantsToExit = settings.exits() && fault.sticky() && cardIsInUse && !isLocal();
    FaultReport report =
        new FaultReport(
            plugin.executorID(),
            Questions.host(),
            fault,
            Objects.toString(query.get(), "none"),
            wantsToExit);
    start("bellows-gpu-fault", () -> react(report));
  }

  private void react(FaultReport report) {
    long deadline = System.nanoTime() + REPORTING.toNanos();
    CompletableFuture<Boolean> answer = new CompletableFuture<>();
    start(
        "bellows-gpu-report",
        () -> answer.complete(MAY_EXIT.ask(plugin, report).orElse(report.wantsToExit())));
    exiting.complete(
        answer
            .completeOnTimeout(report.wantsToExit(), REPORTING.toMillis(), TimeUnit.MILLISECONDS)
            .join());
    if (!isLocal()) {
      LOG.error(report.describe(exiting.join() ? EXITS : GOES_ON));
    }
    Duration left = Duration.ofNanos(deadline - System.nanoTime());
    LOG.warn(
        "After the fault, nvidia-smi -q says: {}",
        CardState.query(List.of("nvidia-smi", "-q"), exiting.join() ? left : CardState.PATIENCE));
    if (exiting.join()) {
      exit();
    }
  }

  @SuppressWarnings("SystemExitOutsideMain")
  private static void exit() {
    Background.pause(LINGERING);
    start(
        "bellows-gpu-halt",
        () -> {
          Background.pause(SHUTDOWN);
          Runtime.getRuntime().halt(EXIT_CODE);
        });
    System.exit(EXIT_CODE);
  }

  private static void start(String name, Runnable work) {
    Thread thread = new Thread(null, work, name, 0, false);
    thread.setDaemon(true);
    thread.start();
  }
}
