package dev.bellows.cuda.driver;

import com.sun.jna.Pointer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.Consumer;

/** Pinned memory in two halves, so that the host fills one while the other crosses the bus. */
public final class Staging {
  /** The most bytes of one copy. */
  public static final int HALF = 2 << 20;

  private static final int ALIGNMENT = 64;

  private final Card card;
  private final WorkQueue queue;
  private final long address;
  private final ByteBuffer memory;

  /** When the copies of each half are over. */
  private final Event[] drained;

  private int half;
  private int used;

  Staging(Card card, WorkQueue queue) {
    this.card = card;
    this.queue = queue;
    drained = new Event[] {new Event(card), new Event(card)};
    long[] allocated = new long[1];
    card.call("cuMemAllocHost", api -> api.cuMemAllocHost_v2(allocated, 2L * HALF));
    address = allocated[0];
    memory = new Pointer(address).getByteBuffer(0, 2L * HALF);
  }

  /** The buffer is free again on return, though the copy may not have happened. */
  public void upload(long target, int size, Consumer<ByteBuffer> fill) {
    int offset = reserve(size);
    fill.accept(view(offset, size));
    card.call(
        "cuMemcpyHtoDAsync",
        api -> api.cuMemcpyHtoDAsync_v2(target, address + offset, size, queue.stream));
  }

  /** The buffer holds the bytes once the queue has synchronised, until the next copy. */
  public ByteBuffer download(long source, int size) {
    int offset = reserve(size);
    card.call(
        "cuMemcpyDtoHAsync",
        api -> api.cuMemcpyDtoHAsync_v2(address + offset, source, size, queue.stream));
    return view(offset, size);
  }

  void clear() {
    used = 0;
  }

  private int reserve(int size) {
    if (size > HALF - used) {
      drained[half].record(queue.stream);
      half = 1 - half;
      drained[half].await();
      used = 0;
    }
    int offset = half * HALF + used;
    used += (size + ALIGNMENT - 1) & -ALIGNMENT;
    return offset;
  }

  private ByteBuffer view(int offset, int size) {
    return memory.slice(offset, size).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Its copies must be over, and it must never be used again. */
  public void free() {
    card.call("cuMemFreeHost", api -> api.cuMemFreeHost(address));
  }
}
