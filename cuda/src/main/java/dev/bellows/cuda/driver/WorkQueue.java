package dev.bellows.cuda.driver;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.bellows.cuda.driver.Kernels.Kernel;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Set;

/**
 * A stream of its own, never the default one, and the pinned memory that its copies pass through.
 * For one thread at a time. It lives as long as the process.
 */
public final class WorkQueue {
  /** The threads of every block. */
  public static final int BLOCK_SIZE = 256;

  /** What every GPU allows a kernel's parameters. */
  public static final int MAX_PARAMETER_WORDS = 512;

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
  private final Set<String> unconfirmedKernels;

  /** Serves every mark. Waiting for a later recording than a mark's own is only more careful. */
  private final Event progress;

  // Layout: [a pointer to each parameter][the parameters' words].
  private final Memory parameters = new Memory(16L * MAX_PARAMETER_WORDS);
  private final ByteBuffer parameterBytes =
      parameters.getByteBuffer(0, parameters.size()).order(ByteOrder.nativeOrder());

  private volatile long synchronizations;

  public WorkQueue(Card card) {
    this.card = card;
    stream = card.newStream();
    progress = new Event(card);
    staging = new Staging(card, this);
    unconfirmedKernels = card.supervision().health().newKernelList();
  }

  public Staging staging() {
    return staging;
  }

  public void launch(Kernel kernel, int blocks, long... arguments) {
    launch(kernel, blocks, NO_STRUCT, arguments);
  }

  /** The kernel's first parameter is a struct of these words, if there are any. */
  public void launch(Kernel kernel, int blocks, long[] struct, long... arguments) {
    if (card.isBanned(kernel)) {
      throw new Declined(Reason.UNSUPPORTED, kernel.name() + " has been at several faults");
    }
    unconfirmedKernels.add(kernel.name());
    long words = Pointer.nativeValue(parameters) + 8L * MAX_PARAMETER_WORDS;
    parameterBytes.clear();
    if (struct.length > 0) {
      parameterBytes.putLong(words);
    }
    for (int i = 0; i < arguments.length; i++) {
      parameterBytes.putLong(words + 8L * (struct.length + i));
    }
    parameterBytes.position(8 * MAX_PARAMETER_WORDS).asLongBuffer().put(struct).put(arguments);
    card.driver()
        .call(
            "cuLaunchKernel",
            kernel.name(),
            api ->
                api.cuLaunchKernel(
                    kernel.handle(), blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, stream, parameters, 0));
  }

  public void fill(long target, int everyByte, long size) {
    if (size > 0) {
      card.call(
          "cuMemsetD8Async", api -> api.cuMemsetD8Async(target, (byte) everyByte, size, stream));
    }
  }

  public void copy(long target, long source, long size) {
    if (size > 0) {
      card.call("cuMemcpyDtoDAsync", api -> api.cuMemcpyDtoDAsync_v2(target, source, size, stream));
    }
  }

  /** The work that the last synchronisation waited for, which needs no event. */
  public Mark finishedWork() {
    return new Mark(this, synchronizations - 1);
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
    card.call("cuStreamSynchronize", api -> api.cuStreamSynchronize(stream));
    synchronizations++;
    unconfirmedKernels.clear();
    staging.clear();
  }
}
