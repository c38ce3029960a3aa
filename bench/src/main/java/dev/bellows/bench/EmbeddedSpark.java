package dev.bellows.bench;

import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;

/** A local Spark inside this JVM, which leaves nothing in the working directory. */
public final class EmbeddedSpark {
  static final String PLUGIN = "dev.bellows.BellowsPlugin";

  private EmbeddedSpark() {}

  /** Writes whichever tables are missing, starting a stock Spark only if there are any. */
  public static void generate(TableFolder data, double scale) throws IOException {
    if (!data.missingTables().isEmpty()) {
      try (SparkSession spark = stock()) {
        data.generate(spark, scale, System.err);
      }
    }
  }

  public static SparkSession stock() {
    return builder().getOrCreate();
  }

  /** Needs the plugin's jar on this JVM's class path. */
  public static SparkSession withBellows(Map<String, String> settings) {
    SparkSession.Builder builder = builder().config("spark.plugins", PLUGIN);
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }

  @SuppressWarnings("SystemConsoleNull") // Console.isTerminal needs Java 22.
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
