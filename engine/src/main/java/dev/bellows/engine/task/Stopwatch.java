package dev.bellows.engine.task;

import dev.bellows.kernel.column.Batch;
import java.util.function.LongConsumer;

/** Times an operator's own work, leaving out that of the timed operators that it reads. */
public final class Stopwatch {
  /** The time that this thread has spent in timed operators. */
  private static final ThreadLocal<long[]> TAKEN = ThreadLocal.withInitial(() -> new long[1]);

  private Stopwatch() {}

  public static Operator timed(Operator input, LongConsumer countNanos) {
    return () -> {
      long[] taken = TAKEN.get();
      long before = taken[0];
      long start = System.nanoTime();
      Batch batch = input.next();
      long elapsed = System.nanoTime() - start;
      countNanos.accept(Math.max(0, elapsed - (taken[0] - before)));
      taken[0] = before + elapsed;
      return batch;
    };
  }
}
