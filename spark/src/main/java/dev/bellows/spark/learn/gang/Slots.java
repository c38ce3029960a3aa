package dev.bellows.spark.learn.gang;

import dev.bellows.cuda.Background;
import dev.bellows.learn.data.BadInputException;
import java.time.Duration;
import org.apache.spark.SparkContext;
import org.apache.spark.util.Utils;

/** How many tasks a cluster can run at once. */
public record Slots(SparkContext context) {
  /** How long executors that are still starting are waited for. */
  private static final Duration GRACE = Duration.ofSeconds(8);

  static final Duration TICK = Duration.ofMillis(100);

  public int now() {
    return context.maxNumConcurrentTasks(context.resourceProfileManager().defaultResourceProfile());
  }

  public int coresOfATask() {
    return context.conf().getInt("spark.task.cpus", 1);
  }

  boolean areDynamic() {
    return Utils.isDynamicAllocationEnabled(context.conf());
  }

  /** Spark would retry for ten minutes before it said so. */
  public void require(int workers) {
    for (long start = System.nanoTime(); now() < workers && !areDynamic(); Background.pause(TICK)) {
      if (context.isLocal() || System.nanoTime() - start > GRACE.toNanos()) {
        throw new BadInputException(
            "numWorkers is "
                + workers
                + ", and Spark can run only "
                + now()
                + " tasks at once. Lower it, or leave it unset.");
      }
    }
  }
}
