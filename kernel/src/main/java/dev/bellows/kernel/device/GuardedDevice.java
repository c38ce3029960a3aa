package dev.bellows.kernel.device;

import dev.bellows.kernel.column.Batch;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A device that is given up at its first error. A step never changes its input, so the batch in
 * hand goes back to the CPU, and so do all later ones.
 */
public final class GuardedDevice implements Device {
  private final Device device;
  private final Consumer<RuntimeException> report;
  private final AtomicBoolean failed = new AtomicBoolean();

  /** Only the first error is reported. */
  public GuardedDevice(Device device, Consumer<RuntimeException> report) {
    this.device = device;
    this.report = report;
  }

  @Override
  public String name() {
    return device.name();
  }

  @Override
  public Optional<Step> prepare(StepPlan plan) {
    return attempt(() -> device.prepare(plan)).map(GuardedStep::new);
  }

  private <T> Optional<T> attempt(Supplier<Optional<T>> work) {
    try {
      return failed.get() ? Optional.empty() : work.get();
    } catch (RuntimeException e) {
      giveUp(e);
      return Optional.empty();
    }
  }

  private void giveUp(RuntimeException error) {
    if (!failed.getAndSet(true)) {
      report.accept(error);
    }
  }

  private final class GuardedStep implements Step {
    private final Step step;

    GuardedStep(Step step) {
      this.step = step;
    }

    @Override
    public Optional<Batch> run(Batch input) {
      return attempt(() -> step.run(input));
    }

    @Override
    public void close() {
      try {
        step.close();
      } catch (RuntimeException e) {
        giveUp(e);
      }
    }
  }
}
