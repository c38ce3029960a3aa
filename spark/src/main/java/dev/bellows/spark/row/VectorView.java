package dev.bellows.spark.row;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** A flat column, as Spark's generated code reads one. */
public final class VectorView extends ColumnVector {
  private final Column column;
  private final int rows;

  private VectorView(DataType type, Column column, int rows) {
    super(type);
    this.column = column;
    this.rows = rows;
  }

  public static ColumnarBatch of(Batch batch, List<DataType> types) {
    ColumnVector[] vectors = new ColumnVector[types.size()];
    Arrays.setAll(vectors, i -> new VectorView(types.get(i), batch.columns[i], batch.rows));
    return new ColumnarBatch(vectors, batch.rows);
  }

  @Override
  public boolean hasNull() {
    return numNulls() > 0;
  }

  @Override
  public int numNulls() {
    return (int) IntStream.range(0, rows).filter(column::isNull).count();
  }

  @Override
  public boolean isNullAt(int row) {
    return column.isNull(row);
  }

  @Override
  public boolean getBoolean(int row) {
    return column.values[row] != 0;
  }

  @Override
  public byte getByte(int row) {
    return (byte) column.values[row];
  }

  @Override
  public short getShort(int row) {
    return (short) column.values[row];
  }

  @Override
  public int getInt(int row) {
    return (int) column.values[row];
  }

  @Override
  public long getLong(int row) {
    return column.values[row];
  }

  @Override
  public float getFloat(int row) {
    return (float) getDouble(row);
  }

  @Override
  public double getDouble(int row) {
    return Double.longBitsToDouble(column.values[row]);
  }

  @Override
  public @Nullable Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    return column.type == Type.WIDE_DECIMAL
        ? Decimal.apply(new BigDecimal(column.bigInteger(row), scale), precision, scale)
        : Decimal.createUnsafe(column.values[row], precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int row) {
    long slice = column.slice(row);
    return isNullAt(row)
        ? null
        : UTF8String.fromBytes(column.bytes, Slices.start(slice), Slices.length(slice));
  }

  @Override
  public byte @Nullable [] getBinary(int row) {
    long slice = column.slice(row);
    return isNullAt(row)
        ? null
        : Arrays.copyOfRange(column.bytes, Slices.start(slice), Slices.end(slice));
  }

  @Override
  public ColumnarArray getArray(int row) {
    throw notNested();
  }

  @Override
  public ColumnarMap getMap(int row) {
    throw notNested();
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    throw notNested();
  }

  @Override
  public void close() {}

  private UnsupportedOperationException notNested() {
    return new UnsupportedOperationException(type.sql() + " has no nested values");
  }
}
