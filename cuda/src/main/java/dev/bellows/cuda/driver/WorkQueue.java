package dev.bellows.cuda.driver;

import com.sun.jna.Memory;
import com.sun.jna.Pointer;
import dev.bellows.cuda.driver.Kernels.Kernel;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A stream of its own, never the default one, and the pinned buffer that its copies pass through.
 * For one thread at a time.
 */
public final class WorkQueue implements AutoCloseable {
  /** The threads of every block. */
  public static final int BLOCK_SIZE = 256;

  private static final int BLOCKS_PER_MULTIPROCESSOR = 4;
  private static final int STAGING_BYTES = 4 << 20;
  private static final int NON_BLOCKING = 1;

  /** Moves {@code count} elements, from {@code first} on, between an array and the buffer. */
  interface Transfer {
    void move(ByteBuffer buffer, int first, int count);
  }

  private final Card card;
  private final DriverApi api;
  private final long stream;
  private final long staging;

  /** The staging bytes before this may still be read by queued copies. */
  private int staged;

  public WorkQueue(Card card) {
    this.card = card;
    api = card.api;
    card.makeCurrent();
    long[] result = new long[1];
    card.check("cuMemAllocHost", api.cuMemAllocHost_v2(result, STAGING_BYTES));
    staging = result[0];
    try {
      card.check("cuStreamCreate", api.cuStreamCreate(result, NON_BLOCKING));
    } catch (CudaException e) {
      card.check("cuMemFreeHost", api.cuMemFreeHost(staging));
      throw e;
    }
    stream = result[0];
  }

  /** Starts a piece of work on the calling thread. */
  public Arena newArena() {
    card.makeCurrent();
    return new Arena(card, this);
  }

  /**
   * Launches a kernel that strides over this many items, with no more blocks than fill the card.
   */
  public void launch(Kernel kernel, long items, long... arguments) {
    long wanted = Math.max(1, (items + BLOCK_SIZE - 1) / BLOCK_SIZE);
    int blocks = (int) Math.min(wanted, (long) BLOCKS_PER_MULTIPROCESSOR * card.multiprocessors());
    // Layout: [a pointer to each argument][the arguments].
    int count = arguments.length;
    try (Memory parameters = new Memory(16L * Math.max(count, 1))) {
      for (int i = 0; i < count; i++) {
        parameters.setLong(8L * i, Pointer.nativeValue(parameters) + 8L * (count + i));
        parameters.setLong(8L * (count + i), arguments[i]);
      }
      card.check(
          "cuLaunchKernel of " + kernel.name(),
          api.cuLaunchKernel(
              kernel.handle(), blocks, 1, 1, BLOCK_SIZE, 1, 1, 0, stream, parameters, 0));
    }
  }

  /** Waits for all queued work. A kernel's fault surfaces here at the latest. */
  public void synchronize() {
    card.check("cuStreamSynchronize", api.cuStreamSynchronize(stream));
    staged = 0;
  }

  void fill(long target, byte value, long size) {
    card.check("cuMemsetD8Async", api.cuMemsetD8Async(target, value, size, stream));
  }

  /** The host's array is free again on return, though the copy may not have happened. */
  void upload(long target, int count, int width, Transfer transfer) {
    for (int first = 0; first < count; ) {
      int part = Math.min(count - first, STAGING_BYTES / 4 / width);
      int size = part * width;
      long source = reserve(size);
      transfer.move(view(source, size), first, part);
      long at = target + (long) first * width;
      card.check("cuMemcpyHtoDAsync", api.cuMemcpyHtoDAsync_v2(at, source, size, stream));
      first += part;
    }
  }

  /** Waits for the work before it, unless there is nothing to copy. */
  void download(long source, int count, int width, Transfer transfer) {
    for (int first = 0; first < count; ) {
      int part = Math.min(count - first, STAGING_BYTES / width);
      int size = part * width;
      long target = reserve(size);
      long at = source + (long) first * width;
      card.check("cuMemcpyDtoHAsync", api.cuMemcpyDtoHAsync_v2(target, at, size, stream));
      synchronize();
      transfer.move(view(target, size), first, part);
      first += part;
    }
  }

  private long reserve(int size) {
    if (size > STAGING_BYTES - staged) {
      synchronize();
    }
    long address = staging + staged;
    staged += (size + 7) & ~7;
    return address;
  }

  private static ByteBuffer view(long address, int size) {
    return new Pointer(address).getByteBuffer(0, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  @Override
  public void close() {
    try {
      card.makeCurrent();
      synchronize();
      card.check("cuStreamDestroy", api.cuStreamDestroy_v2(stream));
      card.check("cuMemFreeHost", api.cuMemFreeHost(staging));
    } catch (CudaException.Fatal e) {
      // Nothing can be freed in a dead context, and whoever needs it next is told.
    }
  }
}
