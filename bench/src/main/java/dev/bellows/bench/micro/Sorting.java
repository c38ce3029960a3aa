package dev.bellows.bench.micro;

import dev.bellows.engine.sort.TableSorter;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.SortKey;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;

/** Finding the order of rows that are all in memory. */
public class Sorting extends MicroBenchmark {
  private final Batch rows = events();

  @Benchmark
  public int[] byNumber() {
    return sortBy(0);
  }

  @Benchmark
  public int[] byString() {
    return sortBy(2);
  }

  private int[] sortBy(int column) {
    return TableSorter.sort(rows, List.of(new SortKey(column, false, true)), () -> {});
  }
}
