package dev.bellows.cuda;

import com.sun.jna.Native;
import com.sun.jna.Platform;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Threads for work that must not take cores from tasks, such as compiling. */
public final class Background {
  private static final int NICENESS = 10;

  /** On Linux, Java's thread priorities do nothing. */
  public interface Priorities extends com.sun.jna.Library {
    /** Changes the calling thread alone. */
    int nice(int increment);
  }

  private Background() {}

  public static ScheduledExecutorService newExecutor(String name, int threads) {
    return Executors.newScheduledThreadPool(threads, work -> newThread(name, work));
  }

  public static Thread newThread(String name, Runnable work) {
    Runnable humble =
        () -> {
          Native.load(Platform.C_LIBRARY_NAME, Priorities.class).nice(NICENESS);
          work.run();
        };
    // A task's properties must not be inherited and kept for the process's life.
    Thread thread = new Thread(null, humble, name, 0, false);
    thread.setDaemon(true);
    return thread;
  }

  /** Interrupts do not cut it short, and are kept. */
  public static void pause(Duration time) {
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    over.completeOnTimeout(true, time.toNanos(), TimeUnit.NANOSECONDS).join();
  }

  public static void sleepForEver() {
    new Semaphore(0).acquireUninterruptibly();
  }
}
