package dev.bellows.spark;

import dev.bellows.engine.offload.Threshold;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.jspecify.annotations.Nullable;

/** The settings that Bellows reads. */
public final class Settings {
  public static final String ENABLED = "spark.bellows.enabled";
  public static final String MODE = "spark.bellows.mode";
  public static final String EXPLAIN = "spark.bellows.explain";
  public static final String DEVICE = "spark.bellows.device";
  public static final String JOIN_FILTERS = "spark.bellows.joinFilters.enabled";
  public static final String JOIN_FILTER_MIN_SCAN = "spark.bellows.joinFilters.minScanSize";
  public static final String MAX_OPERATOR_MEMORY = "spark.bellows.memory.maxOperatorSize";
  public static final String THRESHOLDS = "spark.bellows.gpu.thresholds";
  public static final String MIN_OFFLOAD = "spark.bellows.gpu.minOffload";
  public static final String MAX_OFFLOAD = "spark.bellows.gpu.maxOffload";
  public static final String MAX_GPU_MEMORY = "spark.bellows.gpu.maxMemory";
  public static final String LIBRARY_PATH = "spark.bellows.gpu.libraryPath";
  public static final String ON_FATAL_ERROR = "spark.bellows.gpu.onFatalError";
  public static final String FATAL_ERROR_DEPTH = "spark.bellows.gpu.fatalErrorDepth";
  public static final String KERNEL_TIMEOUT = "spark.bellows.gpu.kernelTimeout";
  public static final String FAULTS = "spark.bellows.gpu.faults";
  public static final String ML_TIMEOUT = "spark.bellows.ml.timeout";
  public static final String KERNEL_CACHE = "spark.bellows.gpu.kernelCache";

  /** The sizes of batch that go to a GPU, where they are set. */
  public record OffloadRange(@Nullable Threshold minimum, @Nullable Threshold maximum) {}

  /** Where work may run. */
  public enum DeviceChoice {
    AUTO,
    CPU,
    GPU;

    public static DeviceChoice parse(String text) {
      return choose(DEVICE, text, values(), "auto, cpu or gpu");
    }
  }

  /** What is done with a query. */
  public enum Mode {
    ACCELERATE,
    EXPLAIN,
    VERIFY;

    public static Mode parse(String text) {
      return choose(MODE, text, values(), "accelerate, explain or verify");
    }
  }

  private Settings() {}

  /** All that there are. */
  public static List<String> keys() {
    return List.of(
        ENABLED,
        MODE,
        EXPLAIN,
        DEVICE,
        JOIN_FILTERS,
        JOIN_FILTER_MIN_SCAN,
        MAX_OPERATOR_MEMORY,
        THRESHOLDS,
        MIN_OFFLOAD,
        MAX_OFFLOAD,
        MAX_GPU_MEMORY,
        LIBRARY_PATH,
        ON_FATAL_ERROR,
        FATAL_ERROR_DEPTH,
        KERNEL_TIMEOUT,
        FAULTS,
        ML_TIMEOUT,
        KERNEL_CACHE);
  }

  public static Mode mode(SQLConf conf) {
    return Mode.parse(conf.getConfString(MODE, "accelerate"));
  }

  public static boolean enabled(SQLConf conf) {
    return flag(conf, ENABLED, "true") && mode(conf) != Mode.EXPLAIN;
  }

  public static boolean explain(SQLConf conf) {
    return flag(conf, EXPLAIN, "false");
  }

  public static boolean joinFilters(SQLConf conf) {
    return flag(conf, JOIN_FILTERS, "true");
  }

  public static DeviceChoice device(SQLConf conf) {
    return DeviceChoice.parse(conf.getConfString(DEVICE, "auto"));
  }

  public static DeviceChoice device(SparkConf conf) {
    return DeviceChoice.parse(conf.get(DEVICE, "auto"));
  }

  /** {@code lookUp} gives an empty text for a key that is not set. */
  public static OffloadRange offloadRange(UnaryOperator<String> lookUp) {
    Threshold minimum = threshold(MIN_OFFLOAD, lookUp.apply(MIN_OFFLOAD));
    Threshold maximum = threshold(MAX_OFFLOAD, lookUp.apply(MAX_OFFLOAD));
    if (minimum != null
        && maximum != null
        && minimum.inBytes() == maximum.inBytes()
        && minimum.amount() > maximum.amount()) {
      throw invalid(MIN_OFFLOAD, minimum.toString(), "at most " + MAX_OFFLOAD + ", " + maximum);
    }
    return new OffloadRange(minimum, maximum);
  }

  public static long maxGpuBytes(SparkConf conf) {
    return bytes(MAX_GPU_MEMORY, conf.get(MAX_GPU_MEMORY, ""), Long.MAX_VALUE);
  }

  public static long joinFilterMinScanBytes(SQLConf conf) {
    return bytes(conf, JOIN_FILTER_MIN_SCAN, 16 << 20);
  }

  public static long maxOperatorBytes(SQLConf conf) {
    return bytes(conf, MAX_OPERATOR_MEMORY, Long.MAX_VALUE);
  }

  public static Duration mlTimeout(SQLConf conf) {
    String text = conf.getConfString(ML_TIMEOUT, "10min");
    try {
      return Duration.ofSeconds(Math.max(1, JavaUtils.timeStringAsSec(text)));
    } catch (NumberFormatException e) {
      throw invalid(ML_TIMEOUT, text, "a time such as 600s");
    }
  }

  private static <T extends Enum<T>> T choose(
      String key, String text, T[] choices, String expected) {
    for (T choice : choices) {
      if (choice.name().equalsIgnoreCase(text.strip())) {
        return choice;
      }
    }
    throw invalid(key, text, expected);
  }

  private static boolean flag(SQLConf conf, String key, String absent) {
    String text = conf.getConfString(key, absent).strip();
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw invalid(key, text, "true or false");
    }
    return Boolean.parseBoolean(text);
  }

  private static long bytes(SQLConf conf, String key, long absent) {
    return bytes(key, conf.getConfString(key, ""), absent);
  }

  private static @Nullable Threshold threshold(String key, String text) {
    try {
      return text.isBlank() ? null : Threshold.parse(text);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(key + ": " + e.getMessage(), e);
    }
  }

  private static long bytes(String key, String text, long absent) {
    try {
      return text.isEmpty() ? absent : JavaUtils.byteStringAsBytes(text);
    } catch (NumberFormatException e) {
      throw invalid(key, text, "a size such as 64m");
    }
  }

  public static IllegalArgumentException invalid(String key, String text, String expected) {
    return new IllegalArgumentException(key + " must be " + expected + ", not '" + text + "'");
  }
}
