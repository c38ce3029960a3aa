package dev.bellows.engine.task;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import org.jspecify.annotations.Nullable;

/** Counts one operator's state against the task's memory, and knows when it can be spilled. */
public final class MemoryAccount {
  /** State asks for room for an array and its successor of twice the size, which exist together. */
  public static final int ROOM_TO_GROW = 3;

  /**
   * The collector never moves a large array, so a crowded heap has unbroken room only for a small
   * part of itself. An array may double once past this before its operator spills.
   */
  private static final long MAX_ARRAY_BYTES =
      Math.min(1L << 29, Runtime.getRuntime().maxMemory() / 32);

  private final TaskScope scope;
  private final TaskScope.Grant grant;
  private final Runnable spill;
  private boolean spillable;

  public MemoryAccount(TaskScope scope, Runnable spill) {
    this.scope = scope;
    this.spill = spill;
    grant = scope.openGrant();
  }

  private void spillIfAtRest() {
    if (spillable) {
      spillable = false;
      spill.run();
    }
  }

  /** State is at rest while its operator waits for input, so only then may others spill it. */
  public @Nullable Batch awaitInput(Operator input) {
    scope.checkCancelled();
    spillable = true;
    try {
      return input.next();
    } finally {
      spillable = false;
    }
  }

  public boolean tryGrowTo(long bytes, long largestArrayBytes) {
    return largestArrayBytes <= MAX_ARRAY_BYTES
        && grant.tryResize(ROOM_TO_GROW * bytes, this::spillIfAtRest);
  }

  /** For a table and some further bytes in smaller arrays. */
  public boolean tryGrowTo(BatchBuilder table, long furtherBytes) {
    return tryGrowTo(table.retainedBytes() + furtherBytes, table.largestArrayBytes());
  }

  /** For state of a known size, in small arrays. */
  public boolean tryHold(long bytes) {
    return grant.tryResize(bytes, this::spillIfAtRest);
  }

  /** For state that has stopped growing. The room to grow goes back, for operators downstream. */
  public void settleAt(long bytes) {
    tryHold(bytes);
  }

  public void release() {
    settleAt(0);
  }
}
