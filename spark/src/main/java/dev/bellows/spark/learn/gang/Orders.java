package dev.bellows.spark.learn.gang;

import java.io.Serializable;
import java.time.Duration;

/** What the driver tells a launch's workers. */
record Orders(
    Gang.Job job,
    String desk,
    String secret,
    int launch,
    int workers,
    int threads,
    boolean barrier,
    Duration timeout)
    implements Serializable {
  static long attempt(int launch, int stageAttempt) {
    return (long) launch << 32 | stageAttempt;
  }

  int members() {
    return workers * threads;
  }

  @Override
  public String toString() {
    return workers + " workers of " + desk;
  }
}
