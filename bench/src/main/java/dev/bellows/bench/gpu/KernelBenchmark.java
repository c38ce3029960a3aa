package dev.bellows.bench.gpu;

import dev.bellows.bench.TextTable;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.GpuOptions;
import dev.bellows.cuda.Gpus;
import dev.bellows.cuda.work.CudaWork;
import dev.bellows.cuda.work.DeviceColumn;
import dev.bellows.cuda.work.Job;
import dev.bellows.kernel.device.Rates;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;

/**
 * Times each family of kernels on this host's card. It needs the plugin's jar on its class path.
 */
public final class KernelBenchmark {
  private static final int FEWEST_TRIALS = 5;

  /** Lets the JVM compile the code that launches the kernels. */
  private static final Duration LEAST_TIME = Duration.ofSeconds(1);

  private static final Duration PATIENCE = Duration.ofMinutes(1);

  private KernelBenchmark() {}

  /** Takes the number of rows. */
  public static void main(String[] arguments) {
    Gpus.Result gpu = Gpus.open(GpuOptions.defaults());
    if (gpu instanceof Gpus.Found found) {
      run(found.device(), Integer.parseInt(arguments[0]));
    } else if (gpu instanceof Gpus.Absent missing) {
      System.err.println(missing.reason());
      System.exit(1);
    }
  }

  private static void run(CudaDevice device, int rows) {
    device.loadLibrary();
    Rates rates = device.rates();
    System.out.printf("%d rows on the %s: %s%n", rows, device.name(), rates);
    TextTable table = new TextTable(column -> column > 0);
    table.add(List.of("Kernels", "ms", "million rows/s", "GB/s of input", "% of memory's rate"));
    List<Family> families = new ArrayList<>(new Families(device, new Lineitem(rows)).all());
    families.addAll(new TreeFamilies(Math.max(1, rows / TreeFamilies.SHARE_OF_ROWS)).all());
    families.addAll(new NeighborFamilies(Math.max(1, rows / NeighborFamilies.SHARE_OF_ROWS)).all());
    families.addAll(new DenseFamilies(Math.max(1, rows / DenseFamilies.SHARE_OF_ROWS)).all());
    for (Family family : families) {
      table.add(device.runJob(0, PATIENCE, job -> time(family, job, rates)));
    }
    table.print(System.out);
  }

  /**
   * The input is put on the card first. A run lasts from its first launch until its result is read.
   */
  private static List<String> time(Family family, Job job, Rates rates) {
    Family.Trial trial = family.prepare().apply(new CudaWork(job));
    double nanos = medianNanos(trial, job);
    double rate = trial.bytes() / nanos;
    return List.of(
        family.name(),
        String.format(Locale.ROOT, "%.2f", nanos / 1e6),
        String.format(Locale.ROOT, "%.0f", 1e3 * trial.kept().rows() / nanos),
        String.format(Locale.ROOT, "%.0f", rate),
        String.format(Locale.ROOT, "%.1f", 100 * rate / rates.memory()));
  }

  private static long medianNanos(Family.Trial trial, Job job) {
    List<Long> times = new ArrayList<>();
    nanosOf(trial, job);
    for (long spent = 0; times.size() < FEWEST_TRIALS || spent < LEAST_TIME.toNanos(); ) {
      long nanos = nanosOf(trial, job);
      times.add(nanos);
      spent += nanos;
    }
    Collections.sort(times);
    return times.get(times.size() / 2);
  }

  private static long nanosOf(Family.Trial trial, Job job) {
    job.keepOnly(DeviceColumn.buffersOf(trial.kept()));
    job.queue().synchronize();
    long start = System.nanoTime();
    trial.run().run();
    job.queue().synchronize();
    return System.nanoTime() - start;
  }
}
