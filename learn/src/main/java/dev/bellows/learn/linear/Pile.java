package dev.bellows.learn.linear;

import dev.bellows.kernel.device.DenseWork;
import dev.bellows.kernel.device.Device;
import dev.bellows.learn.device.Offloader;
import java.nio.DoubleBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A partition's consecutive blocks, as many as are worth a trip to a device; with no device, one.
 */
public final class Pile {
  /**
   * Blocks may have been read from disk, so every task holding a pile must leave most of the heap
   * free.
   */
  private static final long MOST_VALUES =
      Math.min(
          1 << 24,
          Runtime.getRuntime().maxMemory()
              / Runtime.getRuntime().availableProcessors()
              / Double.BYTES
              / 16);

  public final List<Instances> blocks = new ArrayList<>();
  private final Source source;
  private final long rowsBefore;
  private int rows;

  /**
   * Where piles come from, and where they may go.
   *
   * @param rows how many the partition has; 0 while it is first read, when a device keeps nothing
   */
  public record Source(long rows, Offloader offloader, Predicate<Device> check) {
    /** For one pass. */
    public Iterable<Pile> pile(Iterator<Instances> blocks) {
      return () ->
          new Iterator<>() {
            private long seen;

            @Override
            public boolean hasNext() {
              return blocks.hasNext();
            }

            @Override
            public Pile next() {
              Pile pile = new Pile(Source.this, blocks, seen);
              seen += pile.rows;
              return pile;
            }
          };
    }
  }

  private Pile(Source source, Iterator<Instances> rest, long rowsBefore) {
    this.source = source;
    this.rowsBefore = rowsBefore;
    long room = source.offloader.hasDevice() ? MOST_VALUES : 0;
    do {
      Instances block = rest.next();
      blocks.add(block);
      rows += block.rows();
      // Beside its values, a row has a label, a weight and some state.
      room -= block.values().length + 5L * block.rows();
    } while (room > 0 && rest.hasNext());
  }

  public int rows() {
    return rows;
  }

  public int width() {
    return blocks.get(0).width();
  }

  /** Is reachable for as long as the blocks are cached in memory. */
  public double[] owner() {
    return blocks.get(0).values();
  }

  /**
   * A step's results for consecutive parts of the rows, or nothing if the CPU must do it.
   *
   * @param cpuNanos what a row takes the CPU
   * @param ownWords what the step needs for a row on the device, beside the row
   * @param fixedWords what crosses the bus with each part
   */
  public <T> Optional<List<T>> onDevice(
      double cpuNanos,
      long ownWords,
      long fixedWords,
      BiFunction<DenseWork, DenseWork.Rows, T> step) {
    if (!blocks.stream().allMatch(Instances::isDense)) {
      source.offloader.decline(rows);
      return Optional.empty();
    }
    long rowBytes = Double.BYTES * (width() + 2L);
    // Rows that stay on the device cross once for some ten passes.
    Offloader.Costs costs =
        new Offloader.Costs(
            cpuNanos,
            rowBytes + Double.BYTES * ownWords,
            source.rows == 0 ? rowBytes : rowBytes / 10,
            Double.BYTES * fixedWords);
    return source.offloader.attempt(
        rows,
        Math.max(source.rows, rowsBefore + rows),
        costs,
        source.check,
        (work, first, end) -> step.apply(work.dense(), range(first, end)));
  }

  /** As a device takes them. */
  public DenseWork.Rows range(int first, int end) {
    return new DenseWork.Rows(
        source.rows == 0 ? null : owner(),
        first,
        end - first,
        width(),
        slices(Instances::values, width(), first, end),
        slices(Instances::labels, 1, first, end),
        slices(Instances::weights, 1, first, end));
  }

  private List<DoubleBuffer> slices(
      Function<Instances, double[]> array, int step, int first, int end) {
    List<DoubleBuffer> slices = new ArrayList<>();
    int start = 0;
    for (Instances block : blocks) {
      int from = Math.max(0, first - start);
      int to = Math.min(block.rows(), end - start);
      if (from < to) {
        slices.add(DoubleBuffer.wrap(array.apply(block)).slice(from * step, (to - from) * step));
      }
      start += block.rows();
    }
    return slices;
  }
}
