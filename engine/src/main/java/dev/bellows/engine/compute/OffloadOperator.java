package dev.bellows.engine.compute;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.MemoryAccount;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.Device;
import java.util.List;
import java.util.Optional;
import java.util.function.LongConsumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Runs a step on a device, over batches joined up to a size that is worth the trip. The input stays
 * on the host, so whatever the device gives back runs on the CPU instead.
 */
public final class OffloadOperator {
  private static final int DEVICE_BATCH_ROWS = 1 << 20;
  private static final long DEVICE_BATCH_BYTES = 64 << 20;

  /** After this many batches in a row have come back, the rest are not sent. */
  private static final int MAX_REFUSALS = 2;

  private final Operator input;
  private final List<Type> inputTypes;
  private final Device.Step step;
  private final UnaryOperator<Operator> onCpu;
  private final LongConsumer countDeviceRows;
  private final MemoryAccount memory;
  private @Nullable Failure failure;
  private int refusals;
  private boolean ended;

  private OffloadOperator(
      Operator input,
      List<Type> inputTypes,
      Device.Step step,
      UnaryOperator<Operator> onCpu,
      LongConsumer countDeviceRows,
      TaskScope scope) {
    this.input = new ByteBoundedOperator(input);
    this.inputTypes = inputTypes;
    this.step = step;
    this.onCpu = onCpu;
    this.countDeviceRows = countDeviceRows;
    memory = new MemoryAccount(scope, () -> {});
  }

  /** {@code onCpu} does to its input just what the step does. */
  public static Operator create(
      Operator input,
      List<Type> inputTypes,
      Device.Step step,
      UnaryOperator<Operator> onCpu,
      LongConsumer countDeviceRows,
      TaskScope scope) {
    scope.onEnd(step::close);
    return Operators.concatenate(
        new OffloadOperator(input, inputTypes, step, onCpu, countDeviceRows, scope)::nextPart);
  }

  private @Nullable Operator nextPart() {
    Failure.raiseIfPresent(failure);
    if (ended) {
      memory.release();
      return null;
    }
    if (refusals == MAX_REFUSALS) {
      ended = true;
      return onCpu.apply(input);
    }
    Batch rows = gatherInput();
    if (rows.rows == 0) {
      return Operator.EMPTY;
    }
    Optional<Batch> result = step.run(rows);
    refusals = result.isEmpty() ? refusals + 1 : 0;
    if (result.isEmpty()) {
      return onCpu.apply(Operators.of(rows));
    }
    countDeviceRows.accept(rows.rows);
    return Operators.of(result.get());
  }

  /** Reading ahead must not raise an error sooner than reading batch by batch would. */
  private Batch gatherInput() {
    BatchBuilder rows = new BatchBuilder(inputTypes);
    try {
      do {
        Batch batch = input.next();
        if (batch == null) {
          ended = true;
          break;
        }
        rows.append(batch);
      } while (memory.tryGrowTo(rows, 0)
          && rows.rows() < DEVICE_BATCH_ROWS
          && rows.usedBytes() < DEVICE_BATCH_BYTES);
    } catch (Exception e) {
      failure = new Failure(rows.rows(), e);
    }
    return rows.view();
  }
}
