package dev.bellows.spark.parquet;

import dev.bellows.spark.interop.Scala;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;

/**
 * Hadoop's settings, broadcast as names and values in turn. Hadoop's own form compresses each by
 * itself, which takes longer than planning a small query.
 */
public record SharedConfiguration(Broadcast<String[]> entries) implements Serializable {
  private static final Map<String[], Configuration> REBUILT =
      Collections.synchronizedMap(new WeakHashMap<>());

  /** Most scans have the settings of the one before. */
  private static final Map<SparkContext, SharedConfiguration> LATEST =
      Collections.synchronizedMap(new WeakHashMap<>());

  public static SharedConfiguration of(Configuration configuration, SparkContext context) {
    List<String> entries = new ArrayList<>();
    configuration.forEach(entry -> Collections.addAll(entries, entry.getKey(), entry.getValue()));
    String[] array = entries.toArray(String[]::new);
    return LATEST.compute(
        context,
        (key, latest) ->
            latest != null && Arrays.equals(latest.entries.value(), array)
                ? latest
                : new SharedConfiguration(context.broadcast(array, Scala.tag(String[].class))));
  }

  /** Tasks share it, so they must not change it. */
  Configuration get() {
    return REBUILT.computeIfAbsent(entries.value(), SharedConfiguration::rebuild);
  }

  private static Configuration rebuild(String[] entries) {
    Configuration configuration = new Configuration(false);
    for (int i = 0; i < entries.length; i += 2) {
      configuration.set(entries[i], entries[i + 1]);
    }
    return configuration;
  }
}
