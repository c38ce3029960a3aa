package dev.bellows.engine.task;

import dev.bellows.kernel.column.Batch;
import org.jspecify.annotations.Nullable;

/** Counts one operator's state against the task's memory, and knows when it can be spilled. */
public final class MemoryAccount {
  /** Well below the size of the largest array. */
  private static final long MAX_STATE_BYTES = 1L << 30;

  private final TaskScope scope;
  private final TaskScope.Grant grant;
  private boolean spillable;

  public MemoryAccount(TaskScope scope, Runnable spill) {
    this.scope = scope;
    grant =
        scope.openGrant(
            () -> {
              if (spillable) {
                spillable = false;
                spill.run();
              }
            });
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

  /** Growing state asks for twice its size, since an array and its successor exist together. */
  public boolean tryGrowTo(long bytes) {
    return bytes <= MAX_STATE_BYTES && grant.tryResize(2 * bytes);
  }

  /** For state that has stopped growing. The room to grow goes back, for operators downstream. */
  public void settleAt(long bytes) {
    grant.tryResize(bytes);
  }

  public void release() {
    settleAt(0);
  }
}
