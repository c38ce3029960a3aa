package dev.bellows.spark.learn.call;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.function.Memory;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;

/**
 * Writes vectors and arrays of numbers in Spark's unsafe formats. A vector is a struct of
 * [kind][size][indexes][values].
 */
public final class NumberBytes {
  static final int STRUCT_BYTES = 40;

  /** A dense vector's size and indexes are null. */
  private static final long DENSE_NULLS = 0b0110;

  private NumberBytes() {}

  public static void append(Vector vector, ColumnBuilder column) {
    if (vector instanceof SparseVector sparse) {
      appendSparse(
          sparse.size(), sparse.indices(), sparse.values(), sparse.indices().length, column);
    } else {
      appendDense(vector.toArray(), vector.size(), column);
    }
  }

  public static void appendDense(double[] values, int size, ColumnBuilder column) {
    int start = appendZeros(STRUCT_BYTES + arrayBytes(size, Double.BYTES), column);
    frameDense(column.bytes(), start, size);
    write(values, size, column.bytes(), start + STRUCT_BYTES);
  }

  public static void appendSparse(
      int size, int[] indexes, double[] values, int count, ColumnBuilder column) {
    int indexBytes = arrayBytes(count, Integer.BYTES);
    int valueBytes = arrayBytes(count, Double.BYTES);
    int start = appendZeros(STRUCT_BYTES + indexBytes + valueBytes, column);
    byte[] bytes = column.bytes();
    Memory.writeInt(bytes, start + 2 * Long.BYTES, size);
    Memory.writeLong(bytes, start + 3 * Long.BYTES, Slices.of(STRUCT_BYTES, indexBytes));
    Memory.writeLong(
        bytes, start + 4 * Long.BYTES, Slices.of(STRUCT_BYTES + indexBytes, valueBytes));
    int first = frameArray(bytes, start + STRUCT_BYTES, count);
    for (int i = 0; i < count; i++) {
      Memory.writeInt(bytes, first + Integer.BYTES * i, indexes[i]);
    }
    write(values, count, bytes, start + STRUCT_BYTES + indexBytes);
  }

  public static void append(double[] array, ColumnBuilder column) {
    int start = appendZeros(arrayBytes(array.length, Double.BYTES), column);
    write(array, array.length, column.bytes(), start);
  }

  public static void append(float[] array, ColumnBuilder column) {
    int start = appendZeros(arrayBytes(array.length, Float.BYTES), column);
    int first = frameArray(column.bytes(), start, array.length);
    for (int i = 0; i < array.length; i++) {
      Memory.writeInt(column.bytes(), first + Float.BYTES * i, Float.floatToIntBits(array[i]));
    }
  }

  static int arrayBytes(int count, int elementBytes) {
    return Math.toIntExact(
        UnsafeArrayData.calculateHeaderPortionInBytes(count)
            + ((long) count * elementBytes + 7) / 8 * 8);
  }

  /** Writes the struct, in bytes that are zero. Its array of values follows it. */
  static void frameDense(byte[] bytes, int start, int size) {
    Memory.writeLong(bytes, start, DENSE_NULLS);
    bytes[start + Long.BYTES] = 1;
    Memory.writeLong(
        bytes, start + 4 * Long.BYTES, Slices.of(STRUCT_BYTES, arrayBytes(size, Double.BYTES)));
  }

  /** Gives where the elements start. */
  static int frameArray(byte[] bytes, int start, int count) {
    Memory.writeLong(bytes, start, count);
    return start + UnsafeArrayData.calculateHeaderPortionInBytes(count);
  }

  private static void write(double[] values, int count, byte[] bytes, int start) {
    int first = frameArray(bytes, start, count);
    ByteBuffer.wrap(bytes, first, Double.BYTES * count)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asDoubleBuffer()
        .put(values, 0, count);
  }

  private static int appendZeros(int length, ColumnBuilder column) {
    int start = column.appendBlank(length);
    Arrays.fill(column.bytes(), start, start + length, (byte) 0);
    return start;
  }
}
