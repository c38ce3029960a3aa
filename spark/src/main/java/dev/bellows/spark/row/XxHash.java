package dev.bellows.spark.row;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Floats;
import org.apache.spark.sql.catalyst.expressions.XXH64;
import org.apache.spark.unsafe.Platform;

/** Spark's 64-bit hash of a flat value. */
public final class XxHash {
  private XxHash() {}

  public static long of(Column column, int row, long seed) {
    long word = column.values[row];
    double real = Double.longBitsToDouble(word);
    return switch (column.type) {
      case INT32 -> XXH64.hashInt((int) word, seed);
      case INT64 -> XXH64.hashLong(word, seed);
      case FLOAT32 -> XXH64.hashInt(real == 0 ? 0 : Float.floatToIntBits((float) real), seed);
      case FLOAT64 -> XXH64.hashLong(Floats.normalize(real), seed);
      case BYTES -> ofBytes(column.bytes, column.slice(row), seed);
      case WIDE_DECIMAL -> {
        byte[] digits = column.bigInteger(row).toByteArray();
        yield ofBytes(digits, digits.length, seed);
      }
    };
  }

  private static long ofBytes(byte[] bytes, long slice, long seed) {
    return XXH64.hashUnsafeBytes(
        bytes, (long) Platform.BYTE_ARRAY_OFFSET + Slices.start(slice), Slices.length(slice), seed);
  }
}
