package dev.bellows.cuda;

import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Runs work on a thread of its own, so that its caller can carry on if the driver never returns.
 * The caller does nothing until that thread has ended or is lost, so they may share any state.
 */
final class Watchdog {
  private static final long TICK_MILLIS = 100;

  private Watchdog() {}

  static <T> T run(Supervision supervision, Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    Thread worker =
        new Thread(supervision.handOver().apply(task), Thread.currentThread().getName() + " (GPU)");
    worker.setDaemon(true);
    worker.start();
    boolean interrupted = false;
    try {
      while (!supervision.health().isLost(worker)) {
        try {
          return task.get(TICK_MILLIS, TimeUnit.MILLISECONDS);
        } catch (TimeoutException e) {
          supervision.health().watch(supervision.timeout());
        } catch (InterruptedException e) {
          interrupted = true;
          worker.interrupt();
        }
      }
      throw new Declined(Reason.ABSENT, "the card does not answer");
    } catch (ExecutionException e) {
      throw Watchdog.<RuntimeException>rethrow(Objects.requireNonNull(e.getCause()));
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  private static <E extends Throwable> E rethrow(Throwable error) throws E {
    throw (E) error;
  }
}
