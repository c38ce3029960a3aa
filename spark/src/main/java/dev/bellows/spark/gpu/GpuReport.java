package dev.bellows.spark.gpu;

import dev.bellows.cuda.CardChoice;
import dev.bellows.cuda.CudaDevice;
import dev.bellows.cuda.GpuOptions;
import dev.bellows.cuda.Gpus;
import dev.bellows.cuda.Supervision;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Driver;
import dev.bellows.cuda.driver.Libraries;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Threshold;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code ./bellows doctor} says about this host's GPUs. */
public final class GpuReport {

  private final List<Map.Entry<String, String>> findings = new ArrayList<>();

  private GpuReport() {}

  /** Subjects, and what was found of each. */
  public static List<Map.Entry<String, String>> findings() {
    GpuReport report = new GpuReport();
    int cards = report.describeDriver();
    for (int card = 0; card < Math.max(1, cards); card++) {
      report.describeCard(card);
    }
    return report.findings;
  }

  /** For the first card, with the least input that pays for a simple query. */
  public static String thresholdLine() {
    Gpus.Result result = Gpus.open(GpuOptions.defaults());
    if (result instanceof Gpus.Absent missing) {
      throw new IllegalStateException("There is nothing to calibrate: " + missing.reason());
    }
    Policy policy = new Policy(((Gpus.Found) result).device(), false, null, null);
    long most = policy.limit().bytes();
    Threshold maximum = new Threshold(Long.highestOneBit(most), true);
    return "%s: %s, %s"
        .formatted(policy.device().name(), policy.typicalMinimum().orElse(maximum), maximum);
  }

  /** Returns the number of cards. What is wrong with a driver is said when a card is opened. */
  private int describeDriver() {
    try {
      Optional<Driver> found =
          Libraries.ofThisProcess()
              .driver()
              .map(library -> new Driver(Driver.bind(library), Supervision.plain()));
      found.ifPresent(
          driver ->
              add(
                  "Driver",
                  "for CUDA %d.%d"
                      .formatted(driver.cudaVersion() / 1000, driver.cudaVersion() % 1000 / 10)));
      return found.map(driver -> driver.devices().size()).orElse(0);
    } catch (LinkageError | CudaException e) {
      return 0;
    }
  }

  private void describeCard(int index) {
    Gpus.Result result = Gpus.open(GpuOptions.defaults().on(CardChoice.inTurn(() -> index)));
    if (result instanceof Gpus.Absent missing) {
      add("GPU", "none, so Bellows runs on the CPU: " + missing.reason());
      return;
    }
    CudaDevice device = ((Gpus.Found) result).device();
    add(
        "Card " + index,
        "%s, sm_%d, %d MiB to use"
            .formatted(device.name(), device.card().architecture(), device.memoryBytes() >> 20));
    add("NVRTC", device.compiler().toString());
    List<String> problems = SelfCheck.problems(device);
    if (problems.isEmpty()) {
      add("Self-check", "passed");
      add("Rates", device.rates().toString());
    } else {
      add(
          "Self-check",
          "FAILED, so Bellows will not use this card. Update its driver and NVRTC. " + problems);
    }
  }

  private void add(String subject, String finding) {
    findings.add(Map.entry(subject, finding));
  }
}
