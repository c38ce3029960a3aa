package dev.bellows.learn.device;

import dev.bellows.engine.offload.Meter;
import dev.bellows.engine.offload.Policy;
import dev.bellows.engine.offload.Size;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Work;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Sends a learner's steps to the device where that pays. Whatever the device does not do, the
 * caller does.
 */
public final class Offloader {
  public static final Offloader NONE = new Offloader(Optional::empty, Meter.NONE);

  private static final Duration FORCED_PATIENCE = Duration.ofMinutes(1);

  /** The smallest share of a step that is still worth a trip of its own, when memory is short. */
  private static final int MOST_PARTS = 1024;

  private final Supplier<Optional<Policy>> policies;
  private final Meter meter;

  /** Lowered by each shortage of memory. */
  private int mostRows = Integer.MAX_VALUE;

  /**
   * A step's costs for each of its rows.
   *
   * @param cpuNanos what the CPU would take
   * @param bytes on the device
   * @param fixedBytes that cross the bus with each part, whatever its rows
   */
  public record Costs(double cpuNanos, long bytes, long busBytes, long fixedBytes) {}

  /** Does the rows from {@code first} to {@code end}, and has no effect but its result. */
  public interface Part<T> {
    T run(Work work, int first, int end);
  }

  /** Takes a part's result, once the device has finished it. */
  public interface Commit<T> {
    void accept(T result, int first, int end);
  }

  public Offloader(Supplier<Optional<Policy>> policies, Meter meter) {
    this.policies = policies;
    this.meter = meter;
  }

  /** Whether there is a device just now, whatever it is worth. */
  public boolean hasDevice() {
    return policies.get().isPresent();
  }

  /** Leaves out a device that fails the check, which is made only for a step that would pay. */
  public Optional<Policy> choose(int rows, Costs costs, Predicate<Device> check) {
    return choose(rows, rows, costs, check);
  }

  /**
   * Runs a step over some of a partition's rows, if the whole partition pays. Gives its parts'
   * results, or nothing if the CPU must do it all.
   */
  public <T> Optional<List<T>> attempt(
      int rows, long partitionRows, Costs costs, Predicate<Device> check, Part<T> part) {
    List<T> results = new ArrayList<>();
    return choose(rows, partitionRows, costs, check)
        .filter(
            policy -> run(policy, rows, costs, part, (result, first, end) -> results.add(result)))
        .map(policy -> results);
  }

  /** For rows that no kernel can do. */
  public void decline(int rows) {
    meter.count(Reason.UNSUPPORTED, rows);
  }

  private Optional<Policy> choose(int rows, long judged, Costs costs, Predicate<Device> check) {
    Optional<Policy> policy = policies.get();
    Optional<Policy> paying = policy.filter(one -> rows > 0 && pays(one, rows, judged, costs));
    Optional<Policy> chosen = paying.filter(one -> check.test(one.device()));
    if (chosen.isEmpty()) {
      meter.count(policy.isPresent() && paying.isEmpty() ? Reason.SMALL : Reason.ABSENT, rows);
    }
    return chosen;
  }

  /**
   * Runs a step in parts that fit. If it gives false, the parts that were committed must be
   * discarded.
   */
  public <T> boolean run(Policy policy, int rows, Costs costs, Part<T> part, Commit<T> commit) {
    for (int first = 0; first < rows; ) {
      int start = first;
      int end = first + Math.min(rows - first, rowsInAPart(policy, costs));
      try {
        long bytes = costs.bytes * (end - first) + costs.fixedBytes;
        T result =
            policy
                .device()
                .run(
                    bytes,
                    policy.forced() ? FORCED_PATIENCE : Duration.ofSeconds(1),
                    work -> part.run(work, start, end));
        commit.accept(result, first, end);
        first = end;
      } catch (Declined declined) {
        if (declined.reason() != Reason.MEMORY || end - first <= Math.max(1, rows / MOST_PARTS)) {
          meter.count(declined.reason(), rows);
          return false;
        }
        mostRows = (end - first) / 2;
      }
    }
    meter.count(null, rows);
    return true;
  }

  private boolean pays(Policy policy, int rows, long judged, Costs costs) {
    long bytes = costs.bytes * judged;
    int parts = (rows - 1) / rowsInAPart(policy, costs) + 1;
    // What does not fit crosses the bus again at each step.
    long crossing =
        rows * (bytes > policy.device().memoryBytes() / 2 ? costs.bytes : costs.busBytes);
    return policy.pays(
        new Size(judged, bytes),
        costs.cpuNanos * rows / parts,
        crossing / parts + costs.fixedBytes);
  }

  private int rowsInAPart(Policy policy, Costs costs) {
    Size limit = policy.limit();
    return (int)
        Math.max(
            1,
            Math.min(Math.min(mostRows, limit.rows()), limit.bytes() / Math.max(1, costs.bytes)));
  }
}
