package dev.bellows.spark;

import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.sql.internal.SQLConf;

/** The settings that Bellows reads. */
public final class Settings {
  public static final String ENABLED = "spark.bellows.enabled";
  public static final String EXPLAIN = "spark.bellows.explain";
  public static final String DEVICE = "spark.bellows.device";
  public static final String JOIN_FILTERS = "spark.bellows.joinFilters.enabled";
  public static final String JOIN_FILTER_MIN_SCAN = "spark.bellows.joinFilters.minScanSize";
  public static final String MAX_OPERATOR_MEMORY = "spark.bellows.memory.maxOperatorSize";

  /** Where work may run. */
  public enum DeviceChoice {
    AUTO,
    CPU,
    GPU;

    public static DeviceChoice parse(String text) {
      for (DeviceChoice choice : values()) {
        if (choice.name().equalsIgnoreCase(text.strip())) {
          return choice;
        }
      }
      throw invalid(DEVICE, text, "auto, cpu or gpu");
    }
  }

  private Settings() {}

  public static boolean enabled(SQLConf conf) {
    return flag(conf, ENABLED, "true");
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

  public static long joinFilterMinScanBytes(SQLConf conf) {
    return bytes(conf, JOIN_FILTER_MIN_SCAN, 16 << 20);
  }

  public static long maxOperatorBytes(SQLConf conf) {
    return bytes(conf, MAX_OPERATOR_MEMORY, Long.MAX_VALUE);
  }

  private static boolean flag(SQLConf conf, String key, String absent) {
    String text = conf.getConfString(key, absent).strip();
    if (!text.equalsIgnoreCase("true") && !text.equalsIgnoreCase("false")) {
      throw invalid(key, text, "true or false");
    }
    return Boolean.parseBoolean(text);
  }

  private static long bytes(SQLConf conf, String key, long absent) {
    String text = conf.getConfString(key, "");
    try {
      return text.isEmpty() ? absent : JavaUtils.byteStringAsBytes(text);
    } catch (NumberFormatException e) {
      throw invalid(key, text, "a size such as 64m");
    }
  }

  private static IllegalArgumentException invalid(String key, String text, String expected) {
    return new IllegalArgumentException(key + " must be " + expected + ", not '" + text + "'");
  }
}
