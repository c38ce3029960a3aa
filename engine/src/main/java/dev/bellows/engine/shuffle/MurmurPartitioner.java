package dev.bellows.engine.shuffle;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.function.Murmur3;
import java.util.Arrays;

/** Spark's hash partitioning, so that either side of a join may be Spark's, or a bucketed table. */
public final class MurmurPartitioner implements Partitioner {

  private final int count;

  public MurmurPartitioner(int count) {
    this.count = count;
  }

  @Override
  public void assign(Batch keys, int[] partitions) {
    Arrays.fill(partitions, 0, keys.rows, Murmur3.SPARK_SEED);
    for (Column column : keys.columns) {
      if (column.type == Type.INT64 && column.nulls == null) {
        for (int row = 0; row < keys.rows; row++) {
          partitions[row] = Murmur3.ofLong(column.values[row], partitions[row]);
        }
      } else {
        for (int row = 0; row < keys.rows; row++) {
          partitions[row] =
              column.isNull(row) ? partitions[row] : hash(column, row, partitions[row]);
        }
      }
    }
    reduce(partitions, keys.rows);
  }

  private void reduce(int[] hashes, int rows) {
    if (Integer.bitCount(count) == 1) {
      for (int row = 0; row < rows; row++) {
        hashes[row] &= count - 1;
      }
    } else {
      for (int row = 0; row < rows; row++) {
        int remainder = hashes[row] % count;
        hashes[row] = remainder + (count & (remainder >> 31));
      }
    }
  }

  /** Of a value that is not null. */
  public static int hash(Column column, int row, int seed) {
    long word = column.values[row];
    return switch (column.type) {
      case INT32 -> Murmur3.ofInt((int) word, seed);
      case INT64 -> Murmur3.ofLong(word, seed);
      case FLOAT32 -> Murmur3.ofFloat(Double.longBitsToDouble(word), seed);
      case FLOAT64 -> Murmur3.ofDouble(Double.longBitsToDouble(word), seed);
      case BYTES -> Murmur3.ofBytes(column.bytes, column.slice(row), seed);
      case WIDE_DECIMAL -> {
        byte[] bytes = column.bigInteger(row).toByteArray();
        yield Murmur3.ofBytes(bytes, Slices.of(0, bytes.length), seed);
      }
    };
  }
}
