package dev.bellows.spark.fault;

import dev.bellows.cuda.Background;
import dev.bellows.cuda.fault.FaultInjector;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Keeps an executor's injector in step with the driver's file. */
final class Injection implements AutoCloseable {
  private static final long POLLING_MILLIS = 250;

  final FaultInjector injector = new FaultInjector();
  private final PluginContext plugin;
  private final ScheduledExecutorService polling = Background.newExecutor("bellows-gpu-faults", 1);
  private @Nullable FaultFile file;

  Injection(PluginContext plugin) {
    this.plugin = plugin;
    refresh();
  }

  @Override
  public void close() {
    polling.shutdownNow();
  }

  private void refresh() {
    FaultFile latest = ExecutorFaults.INJECTIONS.ask(plugin, plugin.executorID()).orElse(file);
    if (latest != null && !latest.equals(file)) {
      injector.setRules(
          latest.rulesFor(plugin.executorID()),
          latest.seed() ^ plugin.executorID().hashCode(),
          latest.logsEach());
    }
    file = latest;
    if (latest == null || latest.dynamic()) {
      var unused = polling.schedule(this::refresh, POLLING_MILLIS, TimeUnit.MILLISECONDS);
    }
  }
}
