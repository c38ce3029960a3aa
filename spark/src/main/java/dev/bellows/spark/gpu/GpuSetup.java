package dev.bellows.spark.gpu;

import dev.bellows.cuda.CardChoice;
import dev.bellows.cuda.GpuOptions;
import dev.bellows.engine.offload.ThresholdFile;
import dev.bellows.spark.Settings;
import dev.bellows.spark.fault.ExecutorFaults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.SparkConf;
import org.apache.spark.api.plugin.PluginContext;
import org.apache.spark.resource.ResourceInformation;

/** What the driver and each executor do about GPUs as they start. */
public final class GpuSetup {
  private static final String DEFAULT_FILE = "bellows-gpus.conf";

  // What the driver tells executors.
  private static final String FILE_NAME = "thresholds.name";
  private static final String FILE_TEXT = "thresholds.text";

  private GpuSetup() {}

  /** Checks the settings, and reads the file of thresholds for the executors. */
  public static Map<String, String> onDriver(
      SparkConf conf, boolean isLocal, Map<String, String> environment) {
    Settings.offloadRange(key -> conf.get(key, ""));
    GpuOptions options = optionsIn(conf);
    // On a cluster the driver needs no GPU. Each executor checks for its own.
    if (Settings.device(conf) == Settings.DeviceChoice.GPU
        && isLocal
        && options.libraries().driver().isEmpty()) {
      ExecutorGpu.configure(options, Optional.empty(), null).start(true);
    }
    String named = conf.get(Settings.THRESHOLDS, "").strip();
    Optional<Path> file = named.isEmpty() ? defaultFile(environment) : Optional.of(Path.of(named));
    if (file.isEmpty()) {
      return Map.of();
    }
    try {
      Map<String, String> message =
          Map.of(FILE_NAME, file.get().toString(), FILE_TEXT, ThresholdFile.read(file.get()));
      thresholdsIn(message);
      return message;
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "Cannot read " + Settings.THRESHOLDS + ", " + file.get() + ": " + e, e);
    }
  }

  static ExecutorGpu onExecutor(
      PluginContext plugin, Map<String, String> fromDriver, ExecutorFaults faults) {
    SparkConf conf = plugin.conf();
    GpuOptions options = optionsIn(conf).on(cardOf(plugin));
    ExecutorGpu gpu = ExecutorGpu.configure(options, thresholdsIn(fromDriver), faults);
    Settings.DeviceChoice choice = Settings.device(conf);
    if (choice != Settings.DeviceChoice.CPU) {
      gpu.start(choice == Settings.DeviceChoice.GPU);
    }
    return gpu;
  }

  private static GpuOptions optionsIn(SparkConf conf) {
    GpuOptions defaults = GpuOptions.defaults();
    String cache = conf.get(Settings.KERNEL_CACHE, "").strip();
    return new GpuOptions(
        defaults.libraries().startingWith(conf.get(Settings.LIBRARY_PATH, "").strip()),
        defaults.card(),
        cache.isEmpty() ? defaults.kernelCache() : Path.of(cache),
        Settings.maxGpuBytes(conf));
  }

  private static CardChoice cardOf(PluginContext plugin) {
    ResourceInformation assigned = plugin.resources().get("gpu");
    if (assigned != null && assigned.addresses().length > 0) {
      return CardChoice.assigned(assigned.addresses()[0], System.getenv("CUDA_VISIBLE_DEVICES"));
    }
    return CardChoice.inTurn(() -> CardTurns.ask(plugin));
  }

  private static Optional<ThresholdFile> thresholdsIn(Map<String, String> message) {
    return Optional.ofNullable(message.get(FILE_TEXT))
        .map(text -> ThresholdFile.parse(message.getOrDefault(FILE_NAME, DEFAULT_FILE), text));
  }

  private static Optional<Path> defaultFile(Map<String, String> environment) {
    return Optional.ofNullable(environment.get("SPARK_CONF_DIR"))
        .map(Path::of)
        .or(
            () ->
                Optional.ofNullable(environment.get("SPARK_HOME"))
                    .map(home -> Path.of(home, "conf")))
        .map(folder -> folder.resolve(DEFAULT_FILE))
        .filter(Files::exists);
  }
}
