package dev.bellows.spark.task;

import dev.bellows.engine.task.TaskScope;
import org.apache.spark.memory.MemoryConsumer;
import org.apache.spark.memory.MemoryMode;
import org.apache.spark.memory.TaskMemoryManager;
import org.jspecify.annotations.Nullable;

/** Execution memory from Spark's manager, which may ask for it back. */
final class SparkGrant extends MemoryConsumer implements TaskScope.Grant {
  /** Keeps most batches from taking the manager's lock. */
  private static final long STEP_BYTES = 1 << 18;

  private final long limit;

  /** Always left free: Spark's sorters and shuffle writer fail if they cannot get a single page. */
  private final long headroom;

  /** Kept only while memory is held: the manager keeps this until the task ends, state and all. */
  private @Nullable Runnable spill;

  private Thread owner = Thread.currentThread();
  private long peak;

  SparkGrant(TaskMemoryManager manager, long limit) {
    super(manager, MemoryMode.ON_HEAP);
    this.limit = limit;
    headroom = manager.pageSizeBytes() * 3 / 2;
  }

  long peak() {
    return peak;
  }

  @Override
  public boolean tryResize(long bytes, Runnable onRequest) {
    spill = bytes == 0 ? null : onRequest;
    owner = Thread.currentThread();
    long change = (bytes + STEP_BYTES - 1) / STEP_BYTES * STEP_BYTES - getUsed();
    if (change < 0) {
      freeMemory(-change);
    } else if (change > 0) {
      long granted = bytes > limit ? 0 : acquireMemory(change + headroom);
      if (granted < change + headroom) {
        freeMemory(granted);
        return false;
      }
      freeMemory(headroom);
      peak = Math.max(peak, getUsed());
    }
    return true;
  }

  @Override
  public long spill(long size, MemoryConsumer trigger) {
    if (spill == null || equals(trigger) || !owner.equals(Thread.currentThread())) {
      return 0;
    }
    long before = getUsed();
    spill.run();
    return before - getUsed();
  }
}
