package dev.bellows.engine.offload;

import dev.bellows.kernel.device.Reason;
import org.jspecify.annotations.Nullable;

/** Counts an operator's input rows by where they were worked on. */
public interface Meter {
  Meter NONE = (reason, rows) -> {};

  /** The reason is why the CPU did them, or null if the device did. */
  void count(@Nullable Reason reason, long rows);
}
