package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Where a flow's rows come from: joined up into parcels, or just read by the CPU. */
public interface Source {
  /** Over the limit only if its first part is. Null at the end. The last one may then be let go. */
  @Nullable Parcel next(Size limit);

  /** Whether the last parcel is known to have been the last of all. */
  boolean hasEnded();

  /** All that no parcel has taken. It counts the rows that it reads, before any stage. */
  Operator rest(LongConsumer countRead);

  Cost cost();

  /**
   * How many of a flow's first stages the CPU's reader does by itself, as a scan does its filter.
   */
  default int stagesInReader() {
    return 0;
  }

  default void release() {}
}
