package dev.bellows.cuda.memory;

import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The device memory of one job or shared table. Buffers are known by their addresses; an empty one
 * has the address 0. Small ones share slabs.
 */
public final class Arena {
  private static final int ALIGNMENT = 256;

  private final MemoryPool pool;
  private final WorkQueue queue;
  private final Runnable spill;
  private List<Slab> slabs = new ArrayList<>();

  // What is left of the slab that small buffers are being cut from.
  private long next;
  private long end;

  /** {@code spill} frees what it can when memory has run out. */
  public Arena(MemoryPool pool, WorkQueue queue, Runnable spill) {
    this.pool = pool;
    this.queue = queue;
    this.spill = spill;
  }

  /** The contents are undefined. */
  public long allocate(long size) {
    if (size == 0) {
      return 0;
    }
    if (size > pool.sharedSlabBytes() / 4) {
      return take(size).address();
    }
    if (size > end - next) {
      next = take(pool.sharedSlabBytes()).address();
      end = next + pool.sharedSlabBytes();
    }
    long address = next;
    next += (size + ALIGNMENT - 1) & -ALIGNMENT;
    return address;
  }

  /** Frees the slabs that hold none of these buffers, for use after the work queued so far. */
  public void keepOnly(long... buffers) {
    Map<Boolean, List<Slab>> byUse =
        slabs.stream()
            .collect(
                Collectors.partitioningBy(slab -> Arrays.stream(buffers).anyMatch(slab::holds)));
    List<Slab> kept = byUse.getOrDefault(true, List.of());
    if (kept.size() < slabs.size()) {
      pool.give(byUse.getOrDefault(false, List.of()), queue.mark());
      slabs = new ArrayList<>(kept);
    }
    if (slabs.stream().noneMatch(slab -> slab.holds(next) && slab.holds(end - 1))) {
      next = end;
    }
  }

  /** Frees all, with no call that could fail. The queue has just synchronised. */
  public void close() {
    pool.give(handOver(), queue.finishedWork());
  }

  /** Passes on the duty to free what is left. */
  List<Slab> handOver() {
    List<Slab> handed = slabs;
    slabs = new ArrayList<>();
    next = end;
    return handed;
  }

  private Slab take(long size) {
    Optional<Slab> slab = pool.take(size, queue);
    if (slab.isEmpty()) {
      spill.run();
      slab = pool.take(size, queue);
    }
    if (slab.isEmpty()) {

      throw new Declined(Reason.MEMORY, "the card has no room for " + size + " more bytes");
    }
    slabs.add(slab.get());
    return slab.get();
  }
}
