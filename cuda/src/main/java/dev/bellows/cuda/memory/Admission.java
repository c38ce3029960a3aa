package dev.bellows.cuda.memory;

import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/** Lends queues to as many jobs as the card's memory has room for. One alone always has room. */
public final class Admission {
  /** Bounds the pinned memory. */
  private static final int MAX_JOBS = 32;

  private final Card card;
  private final long limit;
  private final Deque<WorkQueue> idle = new ArrayDeque<>();
  private int jobs;
  private long promised;

  public Admission(Card card, long limit) {
    this.card = card;
    this.limit = limit;
  }

  public synchronized WorkQueue enter(long bytes, Duration patience) {
    long deadline = System.nanoTime() + patience.toNanos();
    while (jobs == MAX_JOBS || (jobs > 0 && bytes > limit - promised)) {
      await(deadline - System.nanoTime());
    }
    WorkQueue queue = idle.isEmpty() ? new WorkQueue(card) : idle.pop();
    jobs++;
    promised += bytes;
    return queue;
  }

  public synchronized void leave(WorkQueue queue, long bytes) {
    idle.push(queue);
    jobs--;
    promised -= bytes;
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop")
  private void await(long nanos) {
    try {
      if (nanos > 0) {
        TimeUnit.NANOSECONDS.timedWait(this, nanos);
        return;
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw new Declined(Reason.WAITING, "the card is busy");
  }

  /** Frees the pinned memory of the queues that no job has. */
  public synchronized void trim() {
    while (!idle.isEmpty()) {
      idle.pop().staging().free();
    }
  }
}
