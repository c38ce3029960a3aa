package dev.bellows.cuda.driver;

import dev.bellows.cuda.Background;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** Whether a process may still call the driver. From the first fault on, it may not. */
public final class Health {
  /** After a fault, a call that is still out after this long is not waited for. */
  private static final Duration GRACE = Duration.ofSeconds(1);

  private static final int LONGEST_CHAIN_OF_LOCKS = 16;

  private record Call(String function, long start) {
    boolean isOlderThan(Duration age) {
      return System.nanoTime() - start > age.toNanos();
    }
  }

  private record Failure(CudaException error, Fault fault) {}

  private final Consumer<Fault> listener;
  private final AtomicReference<@Nullable Failure> failure = new AtomicReference<>();
  private final Map<Long, Call> callsByThread = new ConcurrentHashMap<>();
  private final Set<Long> frozenThreads = ConcurrentHashMap.newKeySet();
  private final List<Set<String>> queuedKernels = new CopyOnWriteArrayList<>();
  private volatile String card = "";

  /** The listener hears of the first fault, on the thread that found it. */
  public Health(Consumer<Fault> listener) {
    this.listener = listener;
  }

  public Optional<Fault> fault() {
    return Optional.ofNullable(failure.get()).map(Failure::fault);
  }

  /** Gives the card up, unless that has happened. Returns the error that came first. */
  public CudaException giveUp(CudaException error) {
    Set<String> suspects = new TreeSet<>();
    if (StickyError.of(error.code()).filter(StickyError::mayBeAKernelsDoing).isPresent()) {
      queuedKernels.forEach(suspects::addAll);
    }
    Fault fault =
        new Fault(
            card,
            String.valueOf(error.getMessage()),
            error instanceof CudaException.Fatal,
            suspects);
    Failure earlier = failure.compareAndExchange(null, new Failure(error, fault));
    if (earlier != null) {
      return earlier.error;
    }
    listener.accept(fault);
    return error;
  }

  /**
   * Gives the card up if a call has been out for too long. No thread can be taken out of the
   * driver, so those that are stuck there are frozen: they never run again, even if their calls
   * return.
   */
  public void watch(Duration timeout) {
    callsByThread.forEach(
        (thread, call) -> {
          if (call.isOlderThan(timeout)) {
            giveUp(
                CudaException.of(
                    StickyError.LAUNCH_TIMEOUT.code,
                    "%s has not returned in %d ms".formatted(call.function, timeout.toMillis())));
          }
          if (failure.get() != null
              && call.isOlderThan(GRACE)
              && callsByThread.remove(thread, call)) {
            frozenThreads.add(thread);
          }
        });
  }

  /** Whether a thread will never run again: it is frozen, or waits for a frozen one's lock. */
  public boolean isLost(Thread thread) {
    long id = frozenThreads.isEmpty() ? -1 : thread.getId();
    for (int i = 0; i < LONGEST_CHAIN_OF_LOCKS && id > 0 && !frozenThreads.contains(id); i++) {
      ThreadInfo waiter = ManagementFactory.getThreadMXBean().getThreadInfo(id);
      id = waiter == null ? -1 : waiter.getLockOwnerId();
    }
    return frozenThreads.contains(id);
  }

  public void nameCard(String name) {
    card = name;
  }

  /** A stream keeps here the kernels that it has been given since it last synchronised. */
  Set<String> newKernelList() {
    Set<String> kernels = ConcurrentHashMap.newKeySet();
    queuedKernels.add(kernels);
    return kernels;
  }

  int guard(String function, IntSupplier call) {
    Failure earlier = failure.get();
    if (earlier != null) {
      throw earlier.error;
    }
    long thread = Thread.currentThread().getId();
    callsByThread.put(thread, new Call(function, System.nanoTime()));
    try {
      return call.getAsInt();
    } finally {
      if (callsByThread.remove(thread) == null) {
        Background.sleepForEver();
      }
    }
  }
}
