package dev.bellows.learn.team;

import java.nio.LongBuffer;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One member's messages, in each sender's order. Any thread may deliver, and one takes. */
public final class Mailbox {
  /** Members of one process meet many times a millisecond, which waking a thread would slow. */
  private static final long SPINNING_NANOS = 2_000_000;

  private static final long NAP_NANOS = 50_000_000;

  private final List<Queue<List<LongBuffer>>> queues;
  private final Duration timeout;
  private final Runnable checkCancelled;
  private volatile @Nullable Thread sleeper;
  private volatile @Nullable Throwable failure;

  public Mailbox(int senders, Duration timeout, Runnable checkCancelled) {
    queues =
        Stream.<Queue<List<LongBuffer>>>generate(ConcurrentLinkedQueue::new)
            .limit(senders)
            .toList();
    this.timeout = timeout;
    this.checkCancelled = checkCancelled;
  }

  public void deliver(int sender, List<LongBuffer> message) {
    queues.get(sender).add(message);
    LockSupport.unpark(sleeper);
  }

  /** Ends this and every later wait. */
  public void fail(Throwable cause) {
    failure = cause;
    LockSupport.unpark(sleeper);
  }

  @SuppressWarnings("ThreadPriorityCheck") // The yield only lets the compiler's threads in.
  List<LongBuffer> take(int sender) {
    Queue<List<LongBuffer>> queue = queues.get(sender);
    for (long start = System.nanoTime(); ; ) {
      checkCancelled.run();
      if (failure != null) {
        throw new IllegalStateException("Another worker has failed: " + failure, failure);
      }
      List<LongBuffer> message = queue.poll();
      if (message != null) {
        return message;
      }
      long waited = System.nanoTime() - start;
      if (waited < SPINNING_NANOS) {
        Thread.yield();
      } else if (waited < timeout.toNanos()) {
        nap(queue);
      } else {
        throw new IllegalStateException(
            "Worker " + sender + " has sent nothing for " + timeout.toSeconds() + " s");
      }
    }
  }

  private void nap(Queue<List<LongBuffer>> queue) {
    sleeper = Thread.currentThread();
    if (queue.isEmpty()) {
      LockSupport.parkNanos(NAP_NANOS);
    }
    sleeper = null;
  }
}
