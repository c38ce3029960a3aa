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
  private final int[] halves = new int[Batch.MAX_ROWS];
  private final int[] before = new int[Batch.MAX_ROWS];

  public MurmurPartitioner(int count) {
    this.count = count;
  }

  @Override
  public void assign(Batch keys, int[] partitions) {
    Arrays.fill(partitions, 0, keys.rows, Murmur3.SPARK_SEED);
    for (Column column : keys.columns) {
      if (column.type == Type.INT64 || column.type == Type.INT32) {
        addIntegers(column, keys.rows, partitions);
      } else {
        for (int row = 0; row < keys.rows; row++) {
          partitions[row] =
              column.isNull(row) ? partitions[row] : hash(column, row, partitions[row]);
        }
      }
    }
    reduce(partitions, keys.rows);
  }

  /** Mixes in a loop over ints alone, which the compiler can vectorise. */
  private void addIntegers(Column column, int rows, int[] hashes) {
    if (column.nulls != null) {
      System.arraycopy(hashes, 0, before, 0, rows);
    }
    mixIn(column.values, 0, rows, hashes);
    if (column.type == Type.INT64) {
      mixIn(column.values, Integer.SIZE, rows, hashes);
    }
    int size = column.type == Type.INT64 ? Long.BYTES : Integer.BYTES;
    for (int row = 0; row < rows; row++) {
      hashes[row] = Murmur3.finish(hashes[row], size);
    }
    for (int row = 0; column.nulls != null && row < rows; row++) {
      hashes[row] = column.nulls[row] ? before[row] : hashes[row];
    }
  }

  private void mixIn(long[] words, int shift, int rows, int[] hashes) {
    for (int row = 0; row < rows; row++) {
      halves[row] = (int) (words[row] >>> shift);
    }
    for (int row = 0; row < rows; row++) {
      hashes[row] = Murmur3.mix(hashes[row], halves[row]);
    }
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
