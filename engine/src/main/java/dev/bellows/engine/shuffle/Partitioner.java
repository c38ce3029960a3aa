package dev.bellows.engine.shuffle;

import dev.bellows.engine.sort.RowOrder;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.device.SortKey;
import java.util.Arrays;
import java.util.List;

/** Chooses each row's partition. For one task. */
public interface Partitioner {
  void assign(Batch keys, int[] partitions);

  static Partitioner single() {
    return (keys, partitions) -> Arrays.fill(partitions, 0, keys.rows, 0);
  }

  /** The one key is the partition. */
  static Partitioner given() {
    return (keys, partitions) -> {
      for (int row = 0; row < keys.rows; row++) {
        partitions[row] = (int) keys.columns[0].values[row];
      }
    };
  }

  /** The first row goes to the partition after {@code start}. */
  static Partitioner roundRobin(int count, int start) {
    return new Partitioner() {
      private int last = start;

      @Override
      public void assign(Batch keys, int[] partitions) {
        for (int row = 0; row < keys.rows; row++) {
          last = last + 1 == count ? 0 : last + 1;
          partitions[row] = last;
        }
      }
    };
  }

  /** A row goes to the first partition whose upper bound it does not exceed. */
  static Partitioner range(Batch bounds, List<SortKey> sortKeys) {
    RowOrder order = new RowOrder(sortKeys);
    return (keys, partitions) -> {
      for (int row = 0; row < keys.rows; row++) {
        int low = 0;
        int high = bounds.rows;
        while (low < high) {
          int middle = (low + high) >>> 1;
          if (order.compare(keys.columns, row, bounds.columns, middle) > 0) {
            low = middle + 1;
          } else {
            high = middle;
          }
        }
        partitions[row] = low;
      }
    };
  }
}
