package dev.bellows.cuda.step;

import dev.bellows.cuda.driver.Arena;
import dev.bellows.cuda.driver.Card;
import dev.bellows.cuda.driver.CudaException;
import dev.bellows.cuda.driver.Kernels;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.Device;
import java.util.Optional;

/**
 * One task's queue for a compiled plan. It holds no device memory between batches. A result's byte
 * strings point into the input's arrays. Any failure but out-of-memory is a {@link CudaException}.
 */
final class CudaStep implements Device.Step {
  /** Keeps the hash table's slots within 32 bits. */
  private static final int MAX_ROWS = 1 << 29;

  private final Kernels kernels;
  private final StepLayout layout;
  private final WorkQueue queue;
  private boolean closed;

  CudaStep(Card card, Kernels kernels, StepLayout layout) {
    this.kernels = kernels;
    this.layout = layout;
    queue = new WorkQueue(card);
  }

  @Override
  public Optional<Batch> run(Batch input) {
    if (closed) {
      throw new IllegalStateException("The step is closed");
    }
    if (input.rows > MAX_ROWS) {
      return Optional.empty();
    }
    try (Arena arena = queue.newArena()) {
      // Caught before the arena synchronises, which throws if the real trouble is a dead context.
      try {
        return new StepRun(queue, arena, kernels, layout, input).execute();
      } catch (CudaException.OutOfMemory e) {
        return Optional.empty();
      }
    }
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      queue.close();
    }
  }
}
