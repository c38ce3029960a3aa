package dev.bellows.cuda.driver;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.bellows.cuda.driver.Kernels.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A stream of its own, never the default one, and the pinned memory that its copies pass through.
 * For one thread at a time. It lives as long as the process.
 */
public final class WorkQueue {
  /** The threads of every block. */
  public static final int BLOCK_SIZE = 256;

  /** What every GPU allows a kernel's parameters. */
  public static final int MAX_PARAMETER_WORDS = 512;

  private static final int NON_BLOCKING = 1;
  private static final long[] NO_STRUCT = {};

  /** The work that was queued before some moment. Any thread may wait for it. */
  public record Mark(WorkQueue queue, long synchronizations) {
    private boolean hasPassed() {
      return queue.synchronizations > synchronizations;
    }

    public void await() {
      if (!hasPassed()) {
        queue.progress.await();
      }
    }
  }

  final long stream;
  private final Card card;
  private final Staging staging;

  /** Serves every mark. Waiting for a later recording than a mark's own is only more careful. */
  private final Event progress;

  // Layout: [a pointer to each parameter][the parameters' words].
  private final Memory parameters = new Memory(16L * MAX_PARAMETER_WORDS);
  private final ByteBuffer parameterBytes =
      parameters.getByteBuffer(0, parameters.size()).order(ByteOrder.nativeOrder());

  private volatile long synchronizations;

  public WorkQueue(Card card) {
    this.card = card;
    card.makeCurrent();
    staging = new Staging(card, this);
    long[] created = new long[1];
    card.check("cuStreamCreate", card.api.cuStreamCreate(created, NON_BLOCKING));
    stream = created[0];
    progress = new Event(card);
  }

  public Staging staging() {
    return staging;
  }

  public void launch(Kernel kernel, int blocks, long... arguments) {
    launch(kernel, blocks, NO_STRUCT, arguments);
  }

  /** The kernel's first parameter is a struct of these words, if there are any. */
  public void launch(Kernel kernel, int blocks, long[] struct, long... arguments) {
    long words = Pointer.nativeValue(parameters) + 8L * MAX_PARAMETER_WORDS;
    parameterBytes.clear();
    if (struct.length > 0) {
      parameterBytes.putLong(words);
    }
    for (int i = 0; i < arguments.length; i++) {
      parameterBytes.putLong(words + 8L * (struct.length + i));
    }
    parameterBytes.position(8 * MAX_PARAMETER_WORDS).asLongBuffer().put(struct).put(arguments);
    int code =
        card.api.cuLaunchKernel(
            kernel.handle(), blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, stream, parameters, 0);
    if (code != 0) {
      card.check("cuLaunchKernel of " + kernel.name(), code);
    }
  }

  public void fill(long target, int everyByte, long size) {
    if (size > 0) {
      card.check(
          "cuMemsetD8Async", card.api.cuMemsetD8Async(target, (byte) everyByte, size, stream));
    }
  }

  public void copy(long target, long source, long size) {
    if (size > 0) {
      card.check("cuMemcpyDtoDAsync", card.api.cuMemcpyDtoDAsync_v2(target, source, size, stream));
    }
  }

  public Mark mark() {
    progress.record(stream);
    return new Mark(this, synchronizations);
  }

  /** Holds later work back until the marked work is done. The host does not wait. */
  public void waitFor(Mark mark) {
    if (!equals(mark.queue) && !mark.hasPassed()) {
      mark.queue.progress.holdBack(stream);
    }
  }

  /** Waits for all queued work. A kernel's fault surfaces here at the latest. */
  @SuppressWarnings("NonAtomicVolatileUpdate") // Only the queue's one user writes.
  public void synchronize() {
    card.check("cuStreamSynchronize", card.api.cuStreamSynchronize(stream));
    synchronizations++;
    staging.clear();
  }
}
