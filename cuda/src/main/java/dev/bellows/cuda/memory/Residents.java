package dev.bellows.cuda.memory;

import dev.bellows.cuda.driver.WorkQueue;
import dev.bellows.cuda.driver.WorkQueue.Mark;
import java.lang.ref.WeakReference;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Read-only data that jobs share, such as broadcast tables. The host keeps each one's source, so
 * one that no job is using is spilled by dropping it.
 */
public final class Residents {
  private final MemoryPool pool;
  private final List<Resident> all = new ArrayList<>();

  public Residents(MemoryPool pool) {
    this.pool = pool;
  }

  /** The caller closes it once its work on the data is over. */
  public synchronized Resident lease(Object source, long number) {
    Resident found = all.stream().filter(one -> one.isOf(source, number)).findFirst().orElse(null);
    if (found == null) {
      drop(Resident::isOrphan);
      found = new Resident(source, number);
      all.add(found);
    }
    found.users++;
    return found;
  }

  /** What the pool has lent, apart from idle residents. */
  public synchronized long bytesOfOthers() {
    return pool.lentBytes()
        - all.stream()
            .filter(one -> one.users == 0)
            .flatMap(one -> Stream.ofNullable(one.contents))
            .flatMap(contents -> contents.slabs.stream())
            .mapToLong(Slab::size)
            .sum();
  }

  /** Drops all that are idle. */
  public void spill() {
    drop(resident -> true);
  }

  public void forget(Object source) {
    drop(resident -> resident.source.refersTo(source));
  }

  /** Drops those that are idle and have not been used for this long. */
  public void dropUnusedFor(Duration time) {
    drop(resident -> System.nanoTime() - resident.lastUsed >= time.toNanos());
  }

  private synchronized void drop(Predicate<Resident> test) {
    List<Resident> idle = all.stream().filter(one -> one.users == 0 && test.test(one)).toList();
    all.removeAll(idle);
    for (Resident resident : idle) {
      Contents contents = resident.contents;
      if (contents != null) {
        pool.give(contents.slabs, contents.written);
      }
    }
  }

  private record Contents(Object value, List<Slab> slabs, Mark written) {}

  /** What one source becomes on the card. */
  public final class Resident implements AutoCloseable {
    private final WeakReference<Object> source;
    private final long number;
    private volatile @Nullable Contents contents;
    private int users;
    private long lastUsed;

    private Resident(Object source, long number) {
      this.source = new WeakReference<>(source);
      this.number = number;
    }

    /** The first caller builds it in the arena. The others' streams wait for that one's. */
    public synchronized <T> T get(Class<T> type, WorkQueue queue, Arena arena, Supplier<T> build) {
      Contents built = contents;
      if (built == null) {
        T value = build.get();
        Mark written = queue.mark();
        built = new Contents(value, arena.handOver(), written);
        contents = built;
      }
      queue.waitFor(built.written);
      return type.cast(built.value);
    }

    private boolean isOf(Object wanted, long wantedNumber) {
      return source.refersTo(wanted) && number == wantedNumber;
    }

    private boolean isOrphan() {
      return source.refersTo(null);
    }

    @Override
    public void close() {
      synchronized (Residents.this) {
        users--;
        lastUsed = System.nanoTime();
      }
    }
  }
}
