package dev.bellows.spark.task;

import dev.bellows.engine.task.TaskScope;
import dev.bellows.spark.Settings;
import java.util.function.LongConsumer;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.util.TaskCompletionListener;

/** Lends a Spark task's memory and local disk. */
public final class SparkTaskScope implements TaskScope {
  private final TaskContext context;
  private final int partitionIndex;
  private final LongConsumer countSpilled;

  public SparkTaskScope(TaskContext context, int partitionIndex, LongConsumer countSpilled) {
    this.context = context;
    this.partitionIndex = partitionIndex;
    this.countSpilled = countSpilled;
  }

  @Override
  public int partitionIndex() {
    return partitionIndex;
  }

  @Override
  public void checkCancelled() {
    context.killTaskIfInterrupted();
  }

  @Override
  public Grant openGrant() {
    long limit = Settings.maxOperatorBytes(SQLConf.get());
    SparkGrant grant = new SparkGrant(context.taskMemoryManager(), limit);
    onEnd(
        () -> {
          context.taskMetrics().incPeakExecutionMemory(grant.peak());
          grant.tryResize(0, () -> {});
        });
    return grant;
  }

  @Override
  public ScratchFile newScratchFile() {
    SparkScratchFile file =
        new SparkScratchFile(
            bytes -> {
              context.taskMetrics().incDiskBytesSpilled(bytes);
              countSpilled.accept(bytes);
            });
    onEnd(file::delete);
    return file;
  }

  @Override
  public void onEnd(Runnable cleanup) {
    // Spark runs every listener, even after one has failed.
    context.addTaskCompletionListener((TaskCompletionListener) ended -> cleanup.run());
  }
}
