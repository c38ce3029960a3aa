package dev.bellows.spark.harness;

import dev.bellows.BellowsPlugin;
import dev.bellows.spark.Settings;
import java.io.File;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.sql.classic.SparkSession;
import org.apache.spark.util.Utils;

/** One local Spark with the plugin and the test tables. */
public final class SharedSpark {
  public static final Map<String, String> STOCK = Map.of(Settings.ENABLED, "false");

  private static SparkSession session;
  private static Map<String, String> startedWith = Map.of();

  private SharedSpark() {}

  public static synchronized SparkSession get() {
    if (session == null || session.sparkContext().isStopped()) {
      restart(Map.of());
    }
    return session;
  }

  /** Keeps the running Spark, and its tables, if it has these settings. */
  public static synchronized void require(Map<String, String> settings) {
    if (session == null || session.sparkContext().isStopped() || !settings.equals(startedWith)) {
      restart(settings);
    }
  }

  /** Replaces whichever Spark is running. */
  public static synchronized void restart(Map<String, String> settings) {
    SparkSession.getDefaultSession().foreach(SharedSpark::stop);
    var builder =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", BellowsPlugin.class.getName())
            .config(Settings.DEVICE, "cpu")
            .config("spark.ui.enabled", false)
            // Or each new session would compile all of Spark's generated code again.
            .config("spark.sql.artifact.isolation.enabled", false)
            .config("spark.unsafe.exceptionOnMemoryLeak", true)
            .config("spark.sql.shuffle.partitions", 3)
            .config("spark.sql.session.timeZone", "UTC")
            .config("spark.sql.warehouse.dir", newDirectory().getPath());
    settings.forEach(builder::config);
    session = builder.getOrCreate();
    startedWith = settings;
    Tables.forget();
  }

  /** Spark deletes it as the JVM ends. */
  public static File newDirectory() {
    return Utils.createTempDir(System.getProperty("java.io.tmpdir"), "bellows");
  }

  public static <T> T with(Map<String, String> settings, Supplier<T> body) {
    var conf = get().sessionState().conf();
    var before = conf.getAllConfs();
    settings.forEach(conf::setConfString);
    try {
      return body.get();
    } finally {
      for (String key : settings.keySet()) {
        if (before.contains(key)) {
          conf.setConfString(key, before.apply(key));
        } else {
          conf.unsetConf(key);
        }
      }
    }
  }

  private static SparkSession stop(SparkSession running) {
    running.stop();
    return running;
  }
}
