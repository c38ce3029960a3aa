package dev.bellows.bench;

import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** A local Spark inside this JVM, which leaves nothing in the working directory. */
public final class EmbeddedSpark {
  static final String PLUGIN = "dev.bellows.BellowsPlugin";

  private EmbeddedSpark() {}

  public static SparkSession stock() {
    return builder().getOrCreate();
  }

  /** Needs the plugin's jar on this JVM's class path. */
  public static SparkSession withBellows(Map<String, String> settings) {
    SparkSession.Builder builder = builder().config("spark.plugins", PLUGIN);
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }

  private static SparkSession.Builder builder() {
    // The catalog lasts as long as the JVM, so its managed tables must not outlive it either.
    String warehouse =
        Utils.createTempDir(System.getProperty("java.io.tmpdir"), "warehouse").toString();
    return SparkSession.builder()
        .appName("Bellows")
        .master("local[*]")
        .config("spark.driver.host", "127.0.0.1")
        .config("spark.ui.enabled", false)
        .config("spark.ui.showConsoleProgress", System.console() != null)
        .config("spark.sql.warehouse.dir", warehouse);
  }
}
