package dev.bellows.engine.offload;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.TaskScope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Joins the parts of a stream into lists as large as a limit and the task's memory allow. */
public final class Gatherer<P> {
  /** Needs no grant. */
  private static final long SMALL_LIST = 1 << 20;

  private final Supplier<@Nullable P> parts;
  private final Function<P, Size> sizeOf;
  private final ToLongFunction<P> heapBytesOf;
  private final TaskScope scope;
  private @Nullable MemoryAccount memory;
  private @Nullable P ahead;
  private @Nullable Failure failure;
  private boolean ended;

  public Gatherer(
      Supplier<@Nullable P> parts,
      Function<P, Size> sizeOf,
      ToLongFunction<P> heapBytesOf,
      TaskScope scope) {
    this.parts = parts;
    this.sizeOf = sizeOf;
    this.heapBytesOf = heapBytesOf;
    this.scope = scope;
  }

  /** Empty at the end. An error waits for the next call, as a LIMIT may stop before it. */
  public List<P> gather(Size limit) {
    release();
    List<P> gathered = new ArrayList<>();
    Size size = Size.ZERO;
    long heapBytes = 0;
    try {
      for (P part = next(); part != null; part = next()) {
        size = size.plus(sizeOf.apply(part));
        heapBytes += heapBytesOf.applyAsLong(part);
        if (!gathered.isEmpty() && !(size.fits(limit) && mayHold(heapBytes))) {
          ahead = part;
          break;
        }
        gathered.add(part);
      }
    } catch (Exception e) {
      failure = new Failure(0, e);
      Failure.raiseIfPresent(gathered.isEmpty() ? failure : null);
    }
    if (memory != null) {
      memory.settleAt(heapBytes);
    }
    return gathered;
  }

  /** One part. Null at the end. */
  public @Nullable P next() {
    Failure.raiseIfPresent(failure);
    scope.checkCancelled();
    P part = ahead != null || ended ? ahead : parts.get();
    ahead = null;
    ended = part == null;
    return part;
  }

  /** The part that was read but did not fit, which the caller takes over. */
  public @Nullable P takeAhead() {
    return ahead != null || failure != null ? next() : null;
  }

  public boolean hasEnded() {
    return ended;
  }

  public void release() {
    if (memory != null) {
      memory.release();
    }
  }

  /** Asks for room to grow too, so that the operators that read a list find some left. */
  private boolean mayHold(long bytes) {
    if (bytes <= SMALL_LIST) {
      return true;
    }
    if (memory == null) {
      memory = new MemoryAccount(scope, () -> {});
    }
    return memory.tryGrowTo(bytes, 0);
  }
}
