package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.Staging;
import dev.bellows.kernel.device.Rates;

/** Measures a card's {@link Rates}, in some milliseconds. */
public final class Calibration {
  private static final int TRIALS = 5;
  private static final int COPIES = 4;
  private static final long LONG_ENOUGH_NANOS = 500_000;
  private static final long LARGEST_BUFFER = 1 << 30;

  private Calibration() {}

  public static Rates measure(Job job) {
    int size = (int) Math.min(Staging.HALF, job.memoryBytes() / 4);
    long buffer = job.allocateFilled(size, 1);
    Staging staging = job.queue().staging();
    double roundTrip =
        fastest(
            job,
            1,
            () -> {
              job.launch(Library.SELECT, "copy_words", 1, 1, buffer, buffer + 8);
              job.read(buffer);
            });
    double upload = size / fastest(job, COPIES, () -> staging.upload(buffer, size, staged -> {}));
    double download = size / fastest(job, COPIES, () -> staging.download(buffer, size));
    return new Rates(upload, download, memoryRate(job), roundTrip);
  }

  /** Copies ever more, until that takes far longer than a launch and overflows any cache. */
  private static double memoryRate(Job job) {
    for (long size = 1 << 16; ; size *= 4) {
      job.keepOnly();
      long words = size / 8;
      long source = job.allocateFilled(size, 1);
      long target = job.allocate(size);
      double nanos =
          fastest(
              job,
              COPIES,
              () -> job.launch(Library.SELECT, "copy_words", words, words, source, target));
      if (nanos > LONG_ENOUGH_NANOS || size >= Math.min(LARGEST_BUFFER, job.memoryBytes() / 32)) {
        return 2 * size / nanos;
      }
    }
  }

  private static double fastest(Job job, int repeats, Runnable work) {
    long best = Long.MAX_VALUE;
    for (int trial = 0; trial < TRIALS; trial++) {
      job.queue().synchronize();
      long start = System.nanoTime();
      for (int i = 0; i < repeats; i++) {
        work.run();
      }
      job.queue().synchronize();
      best = Math.min(best, System.nanoTime() - start);
    }
    return (double) best / repeats;
  }
}
