package dev.bellows.spark.fault;

import dev.bellows.cuda.Supervision;
import dev.bellows.spark.Settings;
import java.time.Duration;
import org.apache.spark.SparkConf;
import org.apache.spark.network.util.JavaUtils;

/** What an executor does about a fault. */
record FaultSettings(boolean exits, int depth, Duration timeout) {
  private static final int DEFAULT_DEPTH = 10;

  static FaultSettings of(SparkConf conf) {
    String policy = conf.get(Settings.ON_FATAL_ERROR, "exit").strip();
    if (!policy.matches("(?i)exit|cpu")) {
      throw Settings.invalid(Settings.ON_FATAL_ERROR, policy, "exit or cpu");
    }
    String depth = conf.get(Settings.FATAL_ERROR_DEPTH, Integer.toString(DEFAULT_DEPTH)).strip();
    if (!depth.matches("\\d{1,9}")) {
      throw Settings.invalid(Settings.FATAL_ERROR_DEPTH, depth, "a whole number from 0");
    }
    return new FaultSettings(
        policy.equalsIgnoreCase("exit"),
        Integer.parseInt(depth),
        timeoutIn(conf.get(Settings.KERNEL_TIMEOUT, "").strip()));
  }

  /** A bare number counts seconds. */
  private static Duration timeoutIn(String text) {
    try {
      long millis =
          text.isEmpty()
              ? Supervision.DEFAULT_TIMEOUT.toMillis()
              : JavaUtils.timeStringAsMs(text.matches("\\d+") ? text + "s" : text);
      if (millis > 0 && millis <= Integer.MAX_VALUE) {
        return Duration.ofMillis(millis);
      }
    } catch (NumberFormatException e) {
      // Refused below.
    }
    throw Settings.invalid(Settings.KERNEL_TIMEOUT, text, "a time such as 60s");
  }
}
