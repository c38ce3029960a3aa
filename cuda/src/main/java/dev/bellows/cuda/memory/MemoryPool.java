package dev.bellows.cuda.memory;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.driver.WorkQueue.Mark;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Keeps freed device memory for reuse, since the driver's own calls are slow and stall every
 * stream. A free slab knows the work that last used it, and its next stream waits for that.
 */
public final class MemoryPool {
  private static final long SMALLEST_SLAB = 64 << 10;
  private static final long LARGEST_SHARED_SLAB = 32 << 20;

  private record Free(Slab slab, Mark lastUse) {}

  private final Card card;
  private final long limit;
  private final boolean exact;
  private final NavigableMap<Long, Deque<Free>> bySize = new TreeMap<>();
  private long heldBytes;
  private long lentBytes;

  /**
   * @param exact whether each buffer is an allocation of its own, never reused, so that a checker
   *     sees any access outside it
   */
  public MemoryPool(Card card, long limit, boolean exact) {
    this.card = card;
    this.limit = limit;
    this.exact = exact;
  }

  public long limit() {
    return limit;
  }

  public synchronized long lentBytes() {
    return lentBytes;
  }

  /** The size of the slabs that small buffers share; 0 if they must not. */
  long sharedSlabBytes() {
    long share = Long.highestOneBit(limit / 1024);
    return exact ? 0 : Math.max(SMALLEST_SLAB, Math.min(LARGEST_SHARED_SLAB, share));
  }

  /** Empty if there is no room, even with every free slab given back to the driver. */
  synchronized Optional<Slab> take(long size, WorkQueue queue) {
    if (exact) {
      trim();
    }
    Map.Entry<Long, Deque<Free>> fit = exact ? null : bySize.ceilingEntry(size);
    Optional<Slab> slab =
        fit != null && fit.getKey() <= size + size / 2
            ? Optional.of(reuse(fit.getValue(), queue))
            : allocate(exact ? size : rounded(size));
    if (slab.isEmpty()) {
      trim();
      slab = allocate(size);
    }
    slab.ifPresent(taken -> lentBytes += taken.size());
    return slab;
  }

  synchronized void give(List<Slab> slabs, Mark lastUse) {
    for (Slab slab : slabs) {
      bySize.computeIfAbsent(slab.size(), key -> new ArrayDeque<>()).push(new Free(slab, lastUse));
      lentBytes -= slab.size();
    }
  }

  /** Gives every free slab back to the driver. */
  public synchronized void trim() {
    while (!bySize.isEmpty()) {
      Deque<Free> ofOneSize = bySize.firstEntry().getValue();
      ofOneSize.element().lastUse.await();
      card.free(ofOneSize.element().slab.address());
      heldBytes -= pop(ofOneSize).size();
    }
  }

  private Slab reuse(Deque<Free> ofOneSize, WorkQueue queue) {
    queue.waitFor(ofOneSize.element().lastUse);
    return pop(ofOneSize);
  }

  private Slab pop(Deque<Free> ofOneSize) {
    Slab slab = ofOneSize.pop().slab;
    if (ofOneSize.isEmpty()) {
      bySize.remove(slab.size());
    }
    return slab;
  }

  private Optional<Slab> allocate(long size) {
    if (size > limit - heldBytes) {
      return Optional.empty();
    }
    try {
      Slab slab = new Slab(card.allocate(size), size);
      heldBytes += size;
      return Optional.of(slab);
    } catch (CudaException.OutOfMemory e) {
      card.confirmSound();
      return Optional.empty();
    }
  }

  /** To one of four sizes between powers of two, so that slabs suit later requests. */
  private static long rounded(long size) {
    long step = Math.max(1, Long.highestOneBit(size) / 4);
    return (size + step - 1) / step * step;
  }
}
