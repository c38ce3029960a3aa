package dev.bellows.cuda.work;

import dev.bellows.cuda.compile.Library;
import dev.bellows.cuda.driver.Kernels.Kernel;
import dev.bellows.cuda.driver.Staging;
import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.memory.Arena;
import dev.bellows.cuda.memory.Residents.Resident;
import dev.bellows.kernel.device.Chunk;
import dev.bellows.kernel.device.Declined;
import dev.bellows.kernel.device.Reason;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** One job's stream and memory. Nothing waits for the card until a result is read. */
public final class Job {
  /** Keeps row numbers, and the slots of a table of them, within 32 bits. */
  private static final int MAX_ROWS = 1 << 29;

  /** Divides evenly however many blocks fit a multiprocessor at once. */
  private static final int BLOCKS_FOR_A_MULTIPROCESSOR = 24;

  private final Equipment equipment;
  private final WorkQueue queue;
  private final List<Resident> leases = new ArrayList<>();
  private final List<Arena> arenas = new ArrayList<>();
  private Arena arena;

  /** A word that kernels set to give up, or 0 if none has been handed out since the last read. */
  private long unfinished;

  public Job(Equipment equipment, WorkQueue queue) {
    this.equipment = equipment;
    this.queue = queue;
    arena = newArena();
  }

  public static int checkRows(long rows) {
    if (rows > MAX_ROWS) {
      throw new Declined(Reason.MEMORY, rows + " rows are too many for one table");
    }
    return (int) rows;
  }

  /** Slices count in 31 bits. */
  public static int checkBytes(long bytes) {
    if (bytes > Integer.MAX_VALUE - Staging.HALF) {
      throw new Declined(Reason.MEMORY, bytes + " bytes are too many for one buffer");
    }
    return (int) bytes;
  }

  public WorkQueue queue() {
    return queue;
  }

  public long memoryBytes() {
    return equipment.pool().limit();
  }

  /** The contents are undefined. */
  public long allocate(long size) {
    return arena.allocate(size);
  }

  public long allocateFilled(long size, int everyByte) {
    long address = allocate(size);
    queue.fill(address, everyByte, size);
    return address;
  }

  public Kernel kernel(Library library, String name) {
    return equipment.module(library).kernels().get(name);
  }

  /** Enough blocks for this many threads, but no more than keep the card busy. */
  public int blocksFor(long threads) {
    long wanted = Math.max(1, (threads + WorkQueue.BLOCK_SIZE - 1) / WorkQueue.BLOCK_SIZE);
    return (int) Math.min(wanted, (long) BLOCKS_FOR_A_MULTIPROCESSOR * equipment.multiprocessors());
  }

  /** Launches a kernel that can use this many threads, unless that is none. */
  public void launch(Library library, String name, long threads, long... arguments) {
    if (threads > 0) {
      queue.launch(kernel(library, name), blocksFor(threads), arguments);
    }
  }

  public long upload(long... words) {
    return upload(LongBuffer.wrap(words));
  }

  public long upload(LongBuffer words) {
    return upload(
        words.remaining(),
        Long.BYTES,
        (to, first, count) -> to.asLongBuffer().put(words.slice(words.position() + first, count)));
  }

  public long upload(IntBuffer words) {
    return upload(
        words.remaining(),
        Integer.BYTES,
        (to, first, count) -> to.asIntBuffer().put(words.slice(words.position() + first, count)));
  }

  public long upload(FloatBuffer words) {
    return upload(
        words.remaining(),
        Float.BYTES,
        (to, first, count) -> to.asFloatBuffer().put(words.slice(words.position() + first, count)));
  }

  /** Sends all of each buffer, end to end. */
  public long upload(DoubleBuffer... pieces) {
    int items = Arrays.stream(pieces).mapToInt(DoubleBuffer::remaining).reduce(0, Math::addExact);
    Deque<DoubleBuffer> left =
        new ArrayDeque<>(Arrays.stream(pieces).map(DoubleBuffer::slice).toList());
    return upload(
        items, Double.BYTES, (to, first, count) -> move(left, to.asDoubleBuffer().limit(count)));
  }

  private interface Filler {
    void fill(ByteBuffer to, int first, int count);
  }

  private long upload(int items, int size, Filler filler) {
    long address = allocate((long) size * items);
    for (long done = 0; done < items; done += Staging.HALF / size) {
      int first = (int) done;
      int count = Math.min(items - first, Staging.HALF / size);
      queue
          .staging()
          .upload(address + size * done, size * count, to -> filler.fill(to, first, count));
    }
    return address;
  }

  /** Sends what is left of each buffer, end to end. */
  public long upload(List<ByteBuffer> pieces) {
    long size = pieces.stream().mapToLong(ByteBuffer::remaining).sum();
    long address = allocate(checkBytes(size));
    Deque<ByteBuffer> left = new ArrayDeque<>(pieces);
    for (long done = 0; done < size; done += Chunk.Destination.WINDOW) {
      int part = (int) Math.min(size - done, Chunk.Destination.WINDOW);
      queue.staging().upload(address + done, part, staged -> move(left, staged, true));
    }
    return address;
  }

  /** Fills the buffers with bytes that lie end to end. */
  public void download(long address, List<ByteBuffer> pieces) {
    long size = pieces.stream().mapToLong(ByteBuffer::remaining).sum();
    Deque<ByteBuffer> left = new ArrayDeque<>(pieces);
    long done = 0;
    do {
      int part = (int) Math.min(size - done, Staging.HALF / 2);
      move(left, fetch(address + done, part), false);
      done += part;
    } while (done < size);
  }

  public ByteBuffer readBytes(long address, long size) {
    ByteBuffer bytes = ByteBuffer.allocate(checkBytes(size)).order(ByteOrder.LITTLE_ENDIAN);
    download(address, List.of(bytes));
    return bytes.flip();
  }

  public long[] read(long address, int count) {
    long[] words = new long[count];
    readBytes(address, 8L * count).asLongBuffer().get(words);
    return words;
  }

  public long read(long address) {
    return fetch(address, 8).getLong();
  }

  public double[] readDoubles(long address, long count) {
    DoubleBuffer words = readBytes(address, 8 * count).asDoubleBuffer();
    double[] values = new double[words.remaining()];
    words.get(values);
    return values;
  }

  public float[] readFloats(long address, long count) {
    FloatBuffer words = readBytes(address, 4 * count).asFloatBuffer();
    float[] values = new float[words.remaining()];
    words.get(values);
    return values;
  }

  /**
   * A word for kernels to set if they give up. It is valid until the next read, which checks it.
   */
  public long unfinishedFlag() {
    if (unfinished == 0) {
      unfinished = allocateFilled(8, 0);
    }
    return unfinished;
  }

  public void checkFinished() {
    if (unfinished != 0) {
      fetch(0, 0);
    }
  }

  public void keepOnly(long... buffers) {
    checkFinished();
    arena.keepOnly(buffers);
  }

  /**
   * Builds shared data unless the card has it. {@code buffers} names what the result is made of.
   */
  public <T> T share(
      Object source, long number, Class<T> type, Supplier<T> build, Function<T, long[]> buffers) {
    checkFinished();
    Resident resident = equipment.residents().lease(source, number);
    leases.add(resident);
    Arena own = arena;
    arena = newArena();
    try {
      return resident.get(type, queue, arena, () -> trimmed(build.get(), buffers));
    } finally {
      unfinished = 0;
      arena = own;
    }
  }

  /** For shared data that is just some buffers. */
  public long[] share(Object source, long number, Supplier<long[]> upload) {
    return share(source, number, long[].class, upload, buffers -> buffers);
  }

  /** For the buffers of a range of a source's rows. */
  public long[] share(Object source, int first, int end, Supplier<long[]> upload) {
    return share(source, (long) first << 32 | end, upload);
  }

  /** Waits for the job's work, and frees its memory. It may be called again if it fails. */
  public void finish() {
    queue.synchronize();
    arenas.forEach(Arena::close);
    leases.forEach(Resident::close);
  }

  private <T> T trimmed(T value, Function<T, long[]> buffers) {
    keepOnly(buffers.apply(value));
    return value;
  }

  private Arena newArena() {
    Arena created = new Arena(equipment.pool(), queue, equipment.residents()::spill);
    arenas.add(created);
    return created;
  }

  private ByteBuffer fetch(long address, int size) {
    ByteBuffer flag = unfinished == 0 ? null : queue.staging().download(unfinished, 8);
    ByteBuffer bytes = size == 0 ? ByteBuffer.allocate(0) : queue.staging().download(address, size);
    queue.synchronize();
    unfinished = 0;
    if (flag != null && flag.getLong() != 0) {
      throw new Declined(Reason.UNSUPPORTED, "a kernel met a value that it leaves to the CPU");
    }
    return bytes;
  }

  private static void move(Deque<DoubleBuffer> pieces, DoubleBuffer staged) {
    while (staged.hasRemaining()) {
      DoubleBuffer piece = pieces.remove();
      if (piece.remaining() > staged.remaining()) {
        pieces.push(piece.slice(staged.remaining(), piece.remaining() - staged.remaining()));
        piece.limit(staged.remaining());
      }
      staged.put(piece);
    }
  }

  private static void move(Deque<ByteBuffer> pieces, ByteBuffer staged, boolean toStaged) {
    while (staged.hasRemaining()) {
      ByteBuffer piece = pieces.element();
      int count = Math.min(piece.remaining(), staged.remaining());
      ByteBuffer source = toStaged ? piece : staged;
      (toStaged ? staged : piece).put(source.slice(source.position(), count));
      source.position(source.position() + count);
      if (!piece.hasRemaining()) {
        pieces.remove();
      }
    }
  }
}
