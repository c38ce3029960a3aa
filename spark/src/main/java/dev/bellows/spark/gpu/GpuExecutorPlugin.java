package dev.bellows.spark.gpu;

import static java.util.Objects.requireNonNull;

import com.codahale.metrics.Gauge;
import dev.bellows.Build;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.spark.fault.ExecutorFaults;
import java.util.Map;
import java.util.function.Function;
import org.apache.spark.TaskFailedReason;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.PluginContext;
import org.jspecify.annotations.Nullable;

/** Starts an executor's GPU, and tells it of tasks that start and fail. */
public final class GpuExecutorPlugin implements ExecutorPlugin {
  private @Nullable ExecutorFaults faults;
  private @Nullable ExecutorGpu gpu;

  @Override
  public void init(PluginContext plugin, Map<String, String> fromDriver) {
    Build.requireSameAsDriver(fromDriver);
    faults = new ExecutorFaults(plugin);
    ExecutorGpu started = GpuSetup.onExecutor(plugin, fromDriver, faults);
    gpu = started;
    Map<String, Function<CudaDevice, Long>> gauges =
        Map.of(
            "gpuUsable",
            device -> device.failure().isEmpty() ? 1L : 0L,
            "gpuBytesInUse",
            CudaDevice::bytesInUse,
            "gpuOtherErrors",
            CudaDevice::errors,
            "gpuOutOfMemory",
            CudaDevice::shortages);
    gauges.forEach(
        (name, read) ->
            plugin
                .metricRegistry()
                .register(name, (Gauge<Long>) () -> started.startedDevice().map(read).orElse(0L)));
  }

  @Override
  public void onTaskStart() {
    requireNonNull(faults).onTaskStart();
  }

  @Override
  public void onTaskFailed(TaskFailedReason reason) {
    requireNonNull(faults).onTaskFailed(reason);
  }

  @Override
  public void shutdown() {
    requireNonNull(faults).close();
    requireNonNull(gpu).startedDevice().ifPresent(CudaDevice::close);
  }
}
