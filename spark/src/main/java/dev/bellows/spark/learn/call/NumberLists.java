package dev.bellows.spark.learn.call;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.TooLargeException;
import dev.bellows.kernel.function.Memory;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.jspecify.annotations.Nullable;

/** Builds columns of dense vectors, or of arrays of floats, that all have one size. */
public final class NumberLists {
  private final int size;
  private final boolean vectors;
  private final int arrayStart;
  private final int valuesStart;
  private final int rowBytes;
  private byte[] bytes = {};
  private long[] slices = {};

  private NumberLists(int size, boolean vectors) {
    this.size = size;
    this.vectors = vectors;
    arrayStart = vectors ? NumberBytes.STRUCT_BYTES : 0;
    valuesStart = arrayStart + UnsafeArrayData.calculateHeaderPortionInBytes(size);
    rowBytes = arrayStart + NumberBytes.arrayBytes(size, vectors ? Double.BYTES : Float.BYTES);
  }

  public static NumberLists vectors(int size) {
    return new NumberLists(size, true);
  }

  public static NumberLists floatArrays(int size) {
    return new NumberLists(size, false);
  }

  /** Comes before a batch's values are set. */
  public void reserve(int rows) {
    if (rows > 1 && (long) rows * rowBytes > TooLargeException.MAX_BYTES) {
      throw new TooLargeException();
    }
    if (rows > slices.length) {
      bytes = new byte[rows * rowBytes];
      slices = new long[rows];
      for (int start = 0; start < bytes.length; start += rowBytes) {
        if (vectors) {
          NumberBytes.frameDense(bytes, start, size);
        }
        NumberBytes.frameArray(bytes, start + arrayStart, size);
      }
    }
  }

  public void set(int row, int index, double value) {
    int start = row * rowBytes + valuesStart;
    if (vectors) {
      Memory.writeLong(bytes, start + Long.BYTES * index, Double.doubleToRawLongBits(value));
    } else {
      Memory.writeInt(bytes, start + Float.BYTES * index, Float.floatToRawIntBits((float) value));
    }
  }

  public Column column(int rows, boolean @Nullable [] nulls) {
    for (int row = 0; row < rows; row++) {
      slices[row] = nulls != null && nulls[row] ? 0 : Slices.of(row * rowBytes, rowBytes);
    }
    return Column.ofSlices(bytes, slices, nulls);
  }
}
