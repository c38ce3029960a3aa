package dev.bellows.cuda.driver;

import java.util.ArrayDeque;
import java.util.Deque;

/**
 * The device memory of one piece of work, used on one queue and freed together. Buffers are known
 * by their addresses; an empty one has the address 0.
 */
public final class Arena implements AutoCloseable {
  private final Card card;
  private final WorkQueue queue;
  private final Deque<Long> buffers = new ArrayDeque<>();

  Arena(Card card, WorkQueue queue) {
    this.card = card;
    this.queue = queue;
  }

  /** The contents are undefined. */
  public long allocate(long size) {
    if (size == 0) {
      return 0;
    }
    long[] address = new long[1];
    card.check("cuMemAlloc", card.api.cuMemAlloc_v2(address, size));
    buffers.push(address[0]);
    return address[0];
  }

  public long allocateFilled(long size, int everyByte) {
    long address = allocate(size);
    if (size > 0) {
      queue.fill(address, (byte) everyByte, size);
    }
    return address;
  }

  public long upload(long[] words, int count) {
    return upload(count, 8, (buffer, first, part) -> buffer.asLongBuffer().put(words, first, part));
  }

  public long upload(byte[] bytes, int count) {
    return upload(count, 1, (buffer, first, part) -> buffer.put(bytes, first, part));
  }

  public long upload(boolean[] flags, int count) {
    return upload(
        count,
        1,
        (buffer, first, part) -> {
          for (int i = 0; i < part; i++) {
            buffer.put(i, (byte) (flags[first + i] ? 1 : 0));
          }
        });
  }

  private long upload(int count, int width, WorkQueue.Transfer transfer) {
    long address = allocate((long) count * width);
    queue.upload(address, count, width, transfer);
    return address;
  }

  public long[] downloadWords(long address, int count) {
    long[] words = new long[count];
    queue.download(
        address, count, 8, (buffer, first, part) -> buffer.asLongBuffer().get(words, first, part));
    return words;
  }

  public boolean[] downloadFlags(long address, int count) {
    boolean[] flags = new boolean[count];
    queue.download(
        address,
        count,
        1,
        (buffer, first, part) -> {
          for (int i = 0; i < part; i++) {
            flags[first + i] = buffer.get(i) != 0;
          }
        });
    return flags;
  }

  /** Waits first, because queued work may still use the buffers. */
  @Override
  public void close() {
    queue.synchronize();
    while (!buffers.isEmpty()) {
      card.check("cuMemFree", card.api.cuMemFree_v2(buffers.pop()));
    }
  }
}
