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
import java.util.List;
import java.util.Locale;

/**
 * Times each family of kernels on this host's card. It needs the plugin's jar on its class path.
 */
public final class KernelBenchmark {
  private static final int TRIALS = 5;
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
    for (Family family : new Families(device, new Lineitem(rows)).all()) {
      table.add(device.runJob(0, PATIENCE, job -> time(family, job, rates)));
    }
    table.print(System.out);
  }

  /** The input is put on the card first, and the best of some runs counts. */
  private static List<String> time(Family family, Job job, Rates rates) {
    Family.Trial trial = family.prepare().apply(new CudaWork(job));
    double best = Double.MAX_VALUE;
    for (int i = 0; i < TRIALS; i++) {
      job.keepOnly(DeviceColumn.buffersOf(trial.input()));
      job.queue().synchronize();
      long start = System.nanoTime();
      trial.run().run();
      job.queue().synchronize();
      best = Math.min(best, (double) (System.nanoTime() - start));
    }
    double rate = trial.bytes() / best;
    return List.of(
        family.name(),
        String.format(Locale.ROOT, "%.2f", best / 1e6),
        String.format(Locale.ROOT, "%.0f", 1e3 * trial.input().rows() / best),
        String.format(Locale.ROOT, "%.0f", rate),
        String.format(Locale.ROOT, "%.1f", 100 * rate / rates.memory()));
  }
}
