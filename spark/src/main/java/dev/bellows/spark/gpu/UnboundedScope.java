package dev.bellows.spark.gpu;

import dev.bellows.engine.task.TaskScope;

/** A scope outside any task, for work so small that it always fits in memory. */
public final class UnboundedScope implements TaskScope {
  @Override
  public int partitionIndex() {
    return 0;
  }

  @Override
  public void checkCancelled() {}

  @Override
  public Grant openGrant() {
    return (bytes, spill) -> true;
  }

  @Override
  public ScratchFile newScratchFile() {
    throw new UnsupportedOperationException("There is no task to spill for");
  }

  @Override
  public void onEnd(Runnable cleanup) {}
}
