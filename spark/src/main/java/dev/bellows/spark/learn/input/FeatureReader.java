package dev.bellows.spark.learn.input;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.kernel.function.Memory;
import dev.bellows.kernel.nested.Unpacker;
import dev.bellows.learn.data.BadInputException;
import dev.bellows.learn.data.Features;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.function.IntConsumer;
import org.apache.spark.ml.linalg.DenseVector;
import org.apache.spark.ml.linalg.SparseVector;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.jspecify.annotations.Nullable;

/**
 * Takes features from a batch's first columns, straight from the bytes of Spark's vectors and
 * arrays.
 */
public final class FeatureReader {
  private static final int VECTOR_FIELDS = 4;

  private final FeatureColumns source;
  private final Column[] columns;
  private final float missing;
  private final int valueBytes;
  private final Unpacker[] unpackers = {new Unpacker(), new Unpacker(), new Unpacker()};
  private final Column none = Column.allNull(Type.BYTES, 0);

  // A dense vector has neither size nor indexes, and an array is just values.
  private Column sizes = none;
  private Column indexes = none;
  private Column values = none;

  public FeatureReader(FeatureColumns source) {
    this.source = source;
    columns = new Column[source.names().size()];
    missing = source.missing();
    valueBytes = source.kind() == FeatureColumns.Kind.FLOAT_ARRAYS ? Float.BYTES : Double.BYTES;
  }

  public FeatureReader at(Column[] batch, int rows) {
    System.arraycopy(batch, 0, columns, 0, columns.length);
    values = columns[0];
    if (source.kind() == FeatureColumns.Kind.VECTORS) {
      sizes = unpackers[0].field(columns[0], rows, VECTOR_FIELDS, 1, FieldLayout.INT);
      indexes = unpackers[1].field(columns[0], rows, VECTOR_FIELDS, 2, FieldLayout.BYTES);
      values = unpackers[2].field(columns[0], rows, VECTOR_FIELDS, 3, FieldLayout.BYTES);
    }
    return this;
  }

  public int width(int row) {
    return isSparse(row) ? (int) sizes.values[row] : listed(row);
  }

  public int listed(int row) {
    return source.kind() == FeatureColumns.Kind.NUMBERS
        ? columns.length
        : Unpacker.size(values, row);
  }

  /** Dense unless one of the rows is sparse. A null row lists nothing. */
  public Features read(int first, int end, int width) {
    if (source.kind() == FeatureColumns.Kind.NUMBERS) {
      return numbers(first, end, width);
    }
    boolean dense = true;
    int[] starts = new int[end - first + 1];
    for (int row = first; row < end; row++) {
      if (width(row) != width && !values.isNull(row)) {
        throw source.wrongWidth(width, width(row));
      }
      dense &= !isSparse(row) && !values.isNull(row);
      starts[row - first + 1] = Math.addExact(starts[row - first], listed(row));
    }
    float[] floats = new float[starts[end - first]];
    for (int row = first; row < end; row++) {
      copyValues(row, floats, starts[row - first], starts[row - first + 1] - starts[row - first]);
    }
    return dense
        ? Features.dense(end - first, width, floats, source.absent())
        : new Features(
            end - first, width, floats, starts, listIndexes(first, starts, width), source.absent());
  }

  /**
   * Sets a row's features, all of them, as doubles. The target is zero, and a null element gives
   * NaN.
   */
  public void readExactly(int row, int width, double[] target, int at) {
    if (width(row) != width) {
      throw source.wrongWidth(width, width(row));
    }
    copyExactly(
        row,
        isSparse(row) ? listIndexes(row, new int[] {0, listed(row)}, width) : null,
        target,
        at);
  }

  /** In the form that it has, of a row that is not null. */
  public Vector vector(int row) {
    double[] listed = new double[listed(row)];
    copyExactly(row, null, listed, 0);
    return isSparse(row)
        ? new SparseVector(
            width(row), listIndexes(row, new int[] {0, listed.length}, width(row)), listed)
        : new DenseVector(listed);
  }

  /** Of an array of floats that has no nulls. */
  public float[] floats(int row) {
    float[] floats = new float[listed(row)];
    ByteBuffer.wrap(
            values.bytes, firstElement(values, row, floats.length), Float.BYTES * floats.length)
        .order(ByteOrder.LITTLE_ENDIAN)
        .asFloatBuffer()
        .get(floats);
    return floats;
  }

  /** Whether a row, or any of its elements, is null. */
  public boolean hasNulls(int row) {
    boolean[] found = {values.isNull(row)};
    forEachNull(row, listed(row), i -> found[0] = true);
    return found[0];
  }

  /** The listed values, one after another unless their places are given. */
  void copyExactly(int row, int @Nullable [] places, double[] target, int at) {
    int count = listed(row);
    int start = firstElement(values, row, count);
    for (int i = 0; i < count; i++) {
      target[at + (places == null ? i : places[i])] =
          valueBytes == Double.BYTES
              ? Double.longBitsToDouble(Memory.readLong(values.bytes, start + Double.BYTES * i))
              : Float.intBitsToFloat(Memory.readInt(values.bytes, start + Float.BYTES * i));
    }
    forEachNull(row, count, i -> target[at + i] = Double.NaN);
  }

  public boolean isSparse(int row) {
    return source.kind() == FeatureColumns.Kind.VECTORS && !indexes.isNull(row);
  }

  private Features numbers(int first, int end, int width) {
    if (width != columns.length) {
      throw source.wrongWidth(width, columns.length);
    }
    float[] floats = new float[Math.multiplyExact(end - first, width)];
    for (int feature = 0; feature < width; feature++) {
      Column column = columns[feature];
      for (int row = first; row < end; row++) {
        floats[(row - first) * width + feature] =
            column.isNull(row)
                ? Float.NaN
                : Features.clean((float) Double.longBitsToDouble(column.values[row]), missing);
      }
    }
    return Features.dense(end - first, width, floats, source.absent());
  }

  private void copyValues(int row, float[] target, int at, int count) {
    byte[] bytes = values.bytes;
    int start = count == 0 ? 0 : firstElement(values, row, count);
    if (valueBytes == Double.BYTES) {
      for (int i = 0; i < count; i++) {
        target[at + i] =
            Features.clean(
                (float) Double.longBitsToDouble(Memory.readLong(bytes, start + Double.BYTES * i)),
                missing);
      }
    } else {
      for (int i = 0; i < count; i++) {
        target[at + i] =
            Features.clean(
                Float.intBitsToFloat(Memory.readInt(bytes, start + Float.BYTES * i)), missing);
      }
    }
    forEachNull(row, count, i -> target[at + i] = Float.NaN);
  }

  private void forEachNull(int row, int count, IntConsumer action) {
    for (int i = 0; i < count; i += Long.SIZE) {
      long nulls =
          Memory.readLong(
              values.bytes, Slices.start(values.slice(row)) + Long.BYTES + i / Byte.SIZE);
      for (; nulls != 0; nulls &= nulls - 1) {
        action.accept(i + Long.numberOfTrailingZeros(nulls));
      }
    }
  }

  int[] listIndexes(int first, int[] starts, int width) {
    int[] all = new int[starts[starts.length - 1]];
    for (int row = first; row < first + starts.length - 1; row++) {
      int at = starts[row - first];
      int count = starts[row - first + 1] - at;
      boolean sparse = isSparse(row);
      if (sparse && Unpacker.size(indexes, row) != count) {
        throw malformed();
      }
      int start = sparse ? firstElement(indexes, row, count) : 0;
      for (int i = 0, last = -1; i < count; last = all[at + i++]) {
        all[at + i] = sparse ? Memory.readInt(indexes.bytes, start + Integer.BYTES * i) : i;
        if (all[at + i] <= last || all[at + i] >= width) {
          throw malformed();
        }
      }
    }
    return all;
  }

  private BadInputException malformed() {
    return new BadInputException(
        "A sparse vector in '"
            + source.names().get(0)
            + "' has indexes that do not ascend within its size.");
  }

  private static int firstElement(Column arrays, int row, int count) {
    return Slices.start(arrays.slice(row)) + UnsafeArrayData.calculateHeaderPortionInBytes(count);
  }
}
