package dev.bellows.spark.exchange;

import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.SparkTaskScope;
import java.util.ArrayDeque;
import java.util.Deque;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.TaskContext;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.ShuffleWriteProcessor;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLShuffleWriteMetricsReporter;
import scala.Product2;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * Writes a map task's blocks. Most tasks have few, and Spark's writers spend longer on a file for
 * each partition, or on a page to sort in, than on those. So blocks are held, and if the last comes
 * before memory is short, they go straight into the final file.
 */
final class BlockWriter extends ShuffleWriteProcessor {
  private static final long serialVersionUID = 1;
  private static final long MAX_HELD_BYTES =
      Math.min(64 << 20, Runtime.getRuntime().maxMemory() / 256);
  private static final int BYTES_AROUND_A_BLOCK = 96;

  private final Map<String, SQLMetric> metrics;

  BlockWriter(Map<String, SQLMetric> metrics) {
    this.metrics = metrics;
  }

  @Override
  public ShuffleWriteMetricsReporter createMetricsReporter(TaskContext context) {
    return new SQLShuffleWriteMetricsReporter(context.taskMetrics().shuffleWriteMetrics(), metrics);
  }

  @Override
  @SuppressWarnings("unchecked")
  public MapStatus write(
      Iterator<Object> inputs,
      ShuffleDependency<?, ?, ?> dependency,
      long mapId,
      int mapIndex,
      TaskContext context) {
    if (!MapOutput.canWrite(dependency)) {
      return super.write(inputs, dependency, mapId, mapIndex, context);
    }
    Iterator<Product2<Object, InternalRow>> blocks =
        (Iterator<Product2<Object, InternalRow>>) (Iterator<?>) inputs;
    MemoryAccount memory =
        new MemoryAccount(new SparkTaskScope(context, mapIndex, bytes -> {}), () -> {});
    Deque<Product2<Object, InternalRow>> held = new ArrayDeque<>();
    if (holdAll(blocks, held, memory)) {
      return new MapOutput(
              (BlockDependency) dependency, mapId, context, createMetricsReporter(context))
          .write(held);
    }
    memory.release();
    Iterator<Object> all =
        Scala.pulling(() -> held.isEmpty() && blocks.hasNext() ? blocks.next() : held.poll());
    return super.write(all, dependency, mapId, mapIndex, context);
  }

  /** False if it had to stop early. */
  private static boolean holdAll(
      Iterator<Product2<Object, InternalRow>> blocks,
      Deque<Product2<Object, InternalRow>> held,
      MemoryAccount memory) {
    long bytes = 0;
    while (blocks.hasNext()) {
      held.add(blocks.next());
      bytes += BYTES_AROUND_A_BLOCK + (long) BlockSerializer.unwrap(held.getLast()._2()).length;
      if (bytes > MAX_HELD_BYTES || !memory.tryHold(bytes)) {
        return false;
      }
    }
    return true;
  }
}
