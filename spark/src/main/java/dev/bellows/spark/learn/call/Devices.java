package dev.bellows.spark.learn.call;

import dev.bellows.learn.device.Offloader;
import dev.bellows.spark.gpu.Placement;
import java.io.Serializable;
import java.util.Map;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.internal.SQLConf;

/** Where a model's work may run, and the metrics that count where it did. */
public record Devices(boolean onCpu, Map<String, SQLMetric> metrics) implements Serializable {
  public static Devices of(SparkContext context) {
    return new Devices(false, Placement.createMetrics(context));
  }

  public Devices onCpu(boolean only) {
    return new Devices(only, metrics);
  }

  /** Under the settings of the query that is running. */
  public Placement placement() {
    return Placement.of(SQLConf.get(), onCpu, metrics);
  }

  /** For one thread of a task. */
  public Offloader open() {
    return placement().openForLearning(card -> false);
  }

  public long gpuRows() {
    return Placement.deviceRows(metrics);
  }
}
