package dev.bellows.spark.learn.trees;

import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.score.PackedForest;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Serial;
import java.io.Serializable;
import java.util.Map;
import java.util.WeakHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** A forest that has been broadcast, and is laid out for scoring once in each executor. */
public record SharedForest(Broadcast<byte[]> bytes, Map<String, SQLMetric> metrics)
    implements Serializable {
  private static final Map<byte[], Loaded> LOADED = new WeakHashMap<>();

  /** A forest, ready to score. */
  public record Loaded(Forest forest, PackedForest packed) {
    public static Loaded of(Forest forest) {
      return new Loaded(forest, new PackedForest(forest.trees(), forest.schema().width()));
    }
  }

  public static SharedForest of(SparkContext context, Forest forest) {
    return new SharedForest(
        context.broadcast(Serial.write(forest), Scala.tag(byte[].class)),
        Placement.createMetrics(context));
  }

  Loaded load() {
    byte[] value = bytes.value();
    synchronized (LOADED) {
      return LOADED.computeIfAbsent(value, key -> Loaded.of(Serial.read(key)));
    }
  }
}
