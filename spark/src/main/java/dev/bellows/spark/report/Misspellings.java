package dev.bellows.spark.report;

import dev.bellows.spark.Settings;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.text.similarity.LevenshteinDistance;
import org.apache.spark.SparkConf;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerEvent;
import org.apache.spark.sql.execution.ui.SparkListenerSQLExecutionStart;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.jdk.javaapi.CollectionConverters;

/** Warns once of each setting of ours that does not exist, at start-up or in a query's session. */
public final class Misspellings extends SparkListener {
  private static final Logger LOG = LoggerFactory.getLogger(Misspellings.class);
  private static final String PREFIX = "spark.bellows.";

  private final Set<String> seen = ConcurrentHashMap.newKeySet();

  public Misspellings(SparkConf conf) {
    Arrays.stream(conf.getAll()).forEach(setting -> check(setting._1()));
  }

  @Override
  public void onOtherEvent(SparkListenerEvent event) {
    if (event instanceof SparkListenerSQLExecutionStart start) {
      CollectionConverters.asJava(start.modifiedConfigs()).keySet().forEach(this::check);
    }
  }

  static String nearestTo(String key) {
    return Collections.min(
        Settings.keys(),
        Comparator.comparing(
            real ->
                LevenshteinDistance.getDefaultInstance()
                    .apply(real.toLowerCase(Locale.ROOT), key.toLowerCase(Locale.ROOT))));
  }

  private void check(String key) {
    if (key.regionMatches(true, 0, PREFIX, 0, PREFIX.length())
        && !Settings.keys().contains(key)
        && seen.add(key)) {
      LOG.warn("Bellows has no setting {}. Did you mean {}?", key, nearestTo(key));
    }
  }
}
