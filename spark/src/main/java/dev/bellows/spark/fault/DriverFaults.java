package dev.bellows.spark.fault;

import com.codahale.metrics.Gauge;
import com.codahale.metrics.MetricRegistry;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Questions;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.spark.SparkContext;
import org.apache.spark.scheduler.ExecutorDecommissionInfo;
import org.apache.spark.scheduler.cluster.CoarseGrainedSchedulerBackend;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Option;

/** The driver's side of faults: it remembers them, and decides whether an executor exits. */
public final class DriverFaults {
  private static final Logger LOG = LoggerFactory.getLogger(DriverFaults.class);
  private static volatile FaultLedger current = new FaultLedger();

  private final FaultLedger ledger = new FaultLedger();
  private final SparkContext context;
  private final AtomicInteger exits = new AtomicInteger();
  private final @Nullable Path injectionPath;
  private @Nullable FaultFile injections;
  private String lastRefusal = "";

  /** Refuses bad settings, and a bad file of faults to inject. */
  public DriverFaults(SparkContext context, MetricRegistry metrics) {
    this.context = context;

    FaultSettings.of(context.conf());
    String named = context.conf().get(Settings.FAULTS, "").strip();
    injectionPath = named.isEmpty() ? null : Path.of(named);
    if (injectionPath != null) {
      load(injectionPath);
    }
    metrics.register("gpuFaults", (Gauge<Integer>) ledger::faults);
    metrics.register("gpuExecutorExits", (Gauge<Integer>) exits::get);
    metrics.register("gpuCardsRetired", (Gauge<Integer>) ledger::retiredCards);
    metrics.register("gpuKernelsBanned", (Gauge<Integer>) () -> ledger.bannedEverywhere().size());
  }

  /** Makes this the memory of the process's application. */
  public void serve(Questions questions) {
    current = ledger;
    questions.answer(ExecutorFaults.RESTRICTIONS, executor -> ledger.restrictions());
    questions.answer(ExecutorFaults.MAY_EXIT, this::hear);
    questions.answer(ExecutorFaults.INJECTIONS, executor -> injections());
  }

  /** These travel with each plan, so that executors that are still sound avoid them too. */
  public static Set<String> bannedKernels() {
    return current.bannedEverywhere();
  }

  /** The cards, or hosts, that have had a fault. */
  public static Set<String> suspectCards() {
    return current.suspectCards();
  }

  private synchronized boolean hear(FaultReport report) {
    boolean wasRetired = ledger.restrictions().retiredCards().contains(report.culprit());
    ledger.add(report.culprit(), report.fault().kernels());
    boolean exit =
        report.wantsToExit() && !wasRetired && exits.get() < mostExits() && dismiss(report);
    if (exit) {
      exits.incrementAndGet();
    }
    LOG.error(
        report.describe(
            (exit ? ExecutorFaults.EXITS : ExecutorFaults.GOES_ON) + consequences(report)));
    return exit;
  }

  /** YARN and Kubernetes end an application at a number of failed executors. This is half of it. */
  private int mostExits() {
    int executors = context.statusTracker().getExecutorInfos().length - 1;
    int allowed = context.conf().getInt("spark.executor.maxNumFailures", -1);
    return allowed < 0 ? Math.max(FaultLedger.LIMIT, executors) : allowed / 2;
  }

  /** Spark then gives it no more tasks, and does not count those that it loses as failures. */
  private boolean dismiss(FaultReport report) {
    return context.schedulerBackend() instanceof CoarseGrainedSchedulerBackend cluster
        && cluster.decommissionExecutor(
            report.executor(),
            new ExecutorDecommissionInfo("GPU fault: " + report.fault().error(), Option.empty()),
            false,
            true);
  }

  private String consequences(FaultReport report) {
    FaultLedger.Restrictions restrictions = ledger.restrictions();
    if (restrictions.retiredCards().contains(report.culprit())) {
      return "; new executors will not use this card";
    }
    Set<String> banned = restrictions.kernelsByCard().getOrDefault(report.culprit(), Set.of());
    return banned.isEmpty() ? "" : "; the CPU will do the work of " + String.join(", ", banned);
  }

  private synchronized FaultFile injections() {
    if (Objects.requireNonNull(injections).dynamic()) {
      try {
        load(Objects.requireNonNull(injectionPath));
      } catch (IllegalArgumentException e) {
        if (!lastRefusal.equals(e.toString())) {
          LOG.warn("The faults to inject stay as they were. {}", e.getMessage());
        }
        lastRefusal = e.toString();
      }
    }
    return Objects.requireNonNull(injections);
  }

  private void load(Path path) {
    FaultFile file = FaultFile.read(path);
    if (!file.equals(injections)) {
      LOG.warn("Bellows injects GPU faults, as {} says", path);
      file.warnings().forEach(warning -> LOG.warn("{}: {}", path, warning));
    }
    injections = file;
  }
}
