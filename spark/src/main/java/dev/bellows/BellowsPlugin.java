package dev.bellows;

import dev.bellows.spark.gpu.GpuExecutorPlugin;
import org.apache.spark.api.plugin.DriverPlugin;
import org.apache.spark.api.plugin.ExecutorPlugin;
import org.apache.spark.api.plugin.SparkPlugin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Switches Bellows on: {@code spark.plugins=dev.bellows.BellowsPlugin}. On another Spark, it loads
 * none of its other code.
 */
public final class BellowsPlugin implements SparkPlugin {
  private static final Logger LOG = LoggerFactory.getLogger(BellowsPlugin.class);
  private static final String SPARK = org.apache.spark.package$.MODULE$.SPARK_VERSION();

  @Override
  public DriverPlugin driverPlugin() {
    if (!Build.supports(SPARK)) {
      LOG.warn(
          "Bellows is off: this jar is for Spark {}, and this is Spark {}",
          Build.sparkRelease(),
          SPARK);
      return new DriverPlugin() {};
    }
    return new OnDriver();
  }

  @Override
  public ExecutorPlugin executorPlugin() {
    return Build.supports(SPARK) ? new GpuExecutorPlugin() : new ExecutorPlugin() {};
  }
}
