package dev.bellows.kernel.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class GuardedDeviceTest {
  private static final StepPlan PLAN = new StepPlan(List.of(), List.of(), null);
  private static final Batch BATCH = new Batch(new Column[0], 1);

  /** Works for one batch, and fails at every call after it. */
  private static final class DyingDevice implements Device, Device.Step {
    private int runs;

    @Override
    public String name() {
      return "dying";
    }

    @Override
    public Optional<Step> prepare(StepPlan plan) {
      return Optional.of(this);
    }

    @Override
    public Optional<Batch> run(Batch input) {
      if (++runs > 1) {
        throw new IllegalStateException("lost in run");
      }
      return Optional.of(input);
    }

    @Override
    public void close() {
      throw new IllegalStateException("lost in close");
    }
  }

  @Test
  void givesWorkBackFromTheFirstErrorOn() {
    DyingDevice card = new DyingDevice();
    List<RuntimeException> reported = new ArrayList<>();
    Device device = new GuardedDevice(card, reported::add);
    try (Device.Step step = device.prepare(PLAN).orElseThrow()) {
      assertThat(step.run(BATCH)).containsSame(BATCH);
      assertThat(step.run(BATCH)).isEmpty();
      assertThat(step.run(BATCH)).isEmpty();
    }
    assertThat(card.runs).isEqualTo(2);
    assertThat(device.prepare(PLAN)).isEmpty();
    assertThat(reported).extracting(Throwable::getMessage).containsExactly("lost in run");
  }
}
