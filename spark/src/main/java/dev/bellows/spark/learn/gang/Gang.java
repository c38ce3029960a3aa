package dev.bellows.spark.learn.gang;

import dev.bellows.engine.compute.Failure;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.team.Team;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.learn.input.Deal;
import java.io.Serializable;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.HashPartitioner;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkException;
import org.apache.spark.SparkStatusTracker;
import org.apache.spark.api.java.JavaFutureAction;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.sql.internal.SQLConf;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a team's work as a barrier stage, and sees it through. Spark retries no barrier stage that
 * ends a job, so a small shuffle follows it. Where Spark would give up or wait for ever, the work
 * is launched again, with fewer workers if need be. Dynamic allocation allows no barrier, so there
 * the tasks are ordinary ones, and every failure leads to a new launch.
 */
public final class Gang {
  private static final Logger LOG = LoggerFactory.getLogger(Gang.class);

  /**
   * How long workers may be missing before the others go on without them, as a share of the
   * timeout.
   */
  private static final int PATIENCE_DIVISOR = 20;

  private static final int LAUNCHES_WITHOUT_PROGRESS = 4;
  private static final int SECRET_BYTES = 32;

  private final SparkContext context;
  private final Slots slots;
  private final Leader leader;
  private final int threads;
  private final Duration timeout = Settings.mlTimeout(SQLConf.get());
  private int workers;

  /**
   * What each member does. It must give the same result for any size of team, and be able to
   * resume.
   */
  public interface Job extends Serializable {
    /** The first is the one to be near. */
    List<Deal> deals();

    void run(Team team, Worker worker);
  }

  /** The job's part on the driver. */
  public interface Leader {
    Job jobFor(int members);

    /** Answers {@link Worker#ask}. */
    Object answer(Object question);

    /** Grows as work is done that a retry would not repeat. */
    long progress();

    boolean isFinished();

    /** Is called now and then, on the thread that waits. */
    void tend();
  }

  public Gang(SparkContext context, Leader leader, int workers, int threads) {
    this.context = context;
    this.leader = leader;
    this.workers = workers;
    this.threads = threads;
    slots = new Slots(context);
  }

  public void run() {
    try (Desk desk = new Desk(context.env().rpcEnv(), leader::answer)) {
      for (int launch = 0, fruitless = 0; !leader.isFinished(); launch++) {
        long before = leader.progress();
        int launched = workers;
        Optional<Exception> failure = launch(desk, launch);
        fruitless = leader.progress() > before || workers < launched ? 0 : fruitless + 1;
        if (failure.isPresent() && !leader.isFinished()) {
          if (fruitless >= (slots.areDynamic() ? LAUNCHES_WITHOUT_PROGRESS : 1)) {
            throw Failure.rethrow(failure.get());
          }
          LOG.warn(
              "Training starts again from its checkpoint, with {} workers: {}",
              workers,
              failure.get().getMessage());
        }
      }
    }
  }

  /** The workers' stage, as yet without the shuffle. */
  JavaPairRDD<Integer, Integer> stage(Desk desk, int launch) {
    byte[] secret = new byte[SECRET_BYTES];
    new SecureRandom().nextBytes(secret);
    desk.expect(Orders.attempt(launch, 0));
    Orders orders =
        new Orders(
            leader.jobFor(workers * threads),
            desk.name,
            HexFormat.of().formatHex(secret),
            launch,
            workers,
            threads,
            !slots.areDynamic(),
            timeout);
    return JavaPairRDD.fromRDD(
        new Seats(context, orders), Scala.tag(Integer.class), Scala.tag(Integer.class));
  }

  /** Gives a failure that another launch may get past, and throws any other. */
  private Optional<Exception> launch(Desk desk, int launch) {
    workers =
        launch == 0 || slots.areDynamic() ? workers : Math.max(1, Math.min(workers, slots.now()));
    JavaFutureAction<Long> job =
        stage(desk, launch).partitionBy(new HashPartitioner(1)).countAsync();
    try {
      for (long lastFull = System.nanoTime(); ; ) {
        boolean ended = hasEnded(job);
        leader.tend();
        lastFull = slots.now() >= workers ? System.nanoTime() : lastFull;
        Optional<String> setback =
            setback(desk, job, Duration.ofNanos(System.nanoTime() - lastFull));
        if (ended || setback.isPresent()) {
          return Optional.of(
              new SparkException("Training stopped: " + setback.orElse("the workers have ended")));
        }
      }
    } catch (ExecutionException e) {
      Exception cause = e.getCause() instanceof Exception real ? real : e;
      if (String.valueOf(cause.getMessage())
          .contains("has failed the maximum allowable number of times")) {
        return Optional.of(cause);
      }
      throw Failure.rethrow(cause);
    } catch (InterruptedException e) {
      throw Failure.rethrow(e);
    } finally {
      if (!job.isDone() && !context.isStopped()) {
        job.cancel(false);
      }
    }
  }

  private static boolean hasEnded(Future<Long> job)
      throws ExecutionException, InterruptedException {
    try {
      job.get(Slots.TICK.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private boolean isRunning(JavaFutureAction<?> job) {
    SparkStatusTracker tracker = context.statusTracker();
    return job.jobIds().stream()
        .flatMap(id -> Scala.optional(tracker.getJobInfo(id)).stream())
        .flatMapToInt(info -> Arrays.stream(info.stageIds()))
        .anyMatch(stage -> tracker.getStageInfo(stage).exists(info -> info.numActiveTasks() > 0));
  }

  private Optional<String> setback(Desk desk, JavaFutureAction<?> job, Duration shortOfSlots) {
    Optional<Desk.Trouble> trouble = desk.trouble();
    if (trouble.isPresent() && trouble.get().isFinal()) {
      throw new BadInputException(trouble.get().message());
    } else if (trouble.isPresent() || workers == 1) {
      return trouble.map(Desk.Trouble::message);
    }
    Duration patience = timeout.dividedBy(PATIENCE_DIVISOR);
    int present = desk.present();
    int fewer = workers;
    if (slots.areDynamic() && present > 0 && desk.silence().compareTo(patience) > 0) {
      fewer = present;
    } else if (shortOfSlots.compareTo(patience) > 0) {
      fewer = slots.now();
    } else if (desk.silence().compareTo(timeout) > 0 && !isRunning(job)) {
      // Spark counts the slots of excluded executors, and of those that other jobs never give up.
      fewer = workers / 2;
    }
    if (fewer >= workers) {
      return Optional.empty();
    }
    String reason = "there was no room for " + workers + " workers";
    workers = Math.max(1, fewer);
    return Optional.of(reason);
  }
}
