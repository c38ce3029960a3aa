package dev.bellows.engine.offload;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.device.Device;
import dev.bellows.kernel.device.Reason;
import dev.bellows.kernel.device.Table;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** One operator's work on a stream of rows, for either device. */
public interface Stage {
  Operator onCpu(Operator input);

  /** The same, for a stage that has rows of its own to account for. */
  default Operator onCpu(Operator input, Reason reason) {
    return onCpu(input);
  }

  Table onDevice(Attempt attempt, Table input);

  Cost cost();

  /** False if it is plain already that no device can do it. */
  default boolean hasKernels() {
    return true;
  }

  /** The generated kernels that it needs. */
  default List<Device.Step> steps(Device device) {
    return List.of();
  }

  /** What it reads beside its input, as a join does its hashed side. */
  default Size otherInput() {
    return Size.ZERO;
  }

  /** Whether its result is wrong unless it sees all of its input at once. */
  default boolean needsWholeInput() {
    return false;
  }

  /** For such a stage, how a device can still help where the input is several parcels. */
  default Optional<InParts> inParts(boolean deviceIsForced) {
    return Optional.empty();
  }

  /** Whether it reads all of its input, however little of its output is read. */
  default boolean drainsInput() {
    return needsWholeInput();
  }

  /** A stage for each parcel, and what the CPU then does with all their results. */
  record InParts(Stage part, UnaryOperator<Operator> combine) {}
}
