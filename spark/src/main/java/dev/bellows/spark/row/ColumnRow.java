package dev.bellows.spark.row;

import dev.bellows.bridge.RowShell;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGettersReader;
import org.apache.spark.sql.catalyst.expressions.UnsafeArrayData;
import org.apache.spark.sql.catalyst.expressions.UnsafeMapData;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.unsafe.types.VariantVal;
import org.jspecify.annotations.Nullable;

/** One row of some columns, read in place. */
public final class ColumnRow extends RowShell {
  private static final long serialVersionUID = 1;

  private transient Column[] columns = {};
  private int row;

  public ColumnRow at(Column[] source, int index) {
    columns = source;
    row = index;
    return this;
  }

  @Override
  public int numFields() {
    return columns.length;
  }

  @Override
  public boolean isNullAt(int field) {
    return columns[field].isNull(row);
  }

  @Override
  public boolean getBoolean(int field) {
    return getLong(field) != 0;
  }

  @Override
  public byte getByte(int field) {
    return (byte) getLong(field);
  }

  @Override
  public short getShort(int field) {
    return (short) getLong(field);
  }

  @Override
  public int getInt(int field) {
    return (int) getLong(field);
  }

  @Override
  public long getLong(int field) {
    return columns[field].values[row];
  }

  @Override
  public float getFloat(int field) {
    return (float) getDouble(field);
  }

  @Override
  public double getDouble(int field) {
    return Double.longBitsToDouble(getLong(field));
  }

  @Override
  public @Nullable Decimal getDecimal(int field, int precision, int scale) {
    if (isNullAt(field)) {
      return null;
    }
    Column column = columns[field];
    if (column.type != Type.WIDE_DECIMAL) {
      return Decimal.createUnsafe(getLong(field), precision, scale);
    }
    BigDecimal value =
        column.fitsOneWord(row)
            ? BigDecimal.valueOf(getLong(field), scale)
            : new BigDecimal(column.bigInteger(row), scale);
    return Decimal.apply(value, precision, scale);
  }

  @Override
  public @Nullable UTF8String getUTF8String(int field) {
    return isNullAt(field)
        ? null
        : UTF8String.fromAddress(columns[field].bytes, address(field), length(field));
  }

  @Override
  public byte @Nullable [] getBinary(int field) {
    long slice = columns[field].slice(row);
    return isNullAt(field)
        ? null
        : Arrays.copyOfRange(columns[field].bytes, Slices.start(slice), Slices.end(slice));
  }

  @Override
  public @Nullable InternalRow getStruct(int field, int width) {
    if (isNullAt(field)) {
      return null;
    }
    UnsafeRow struct = new UnsafeRow(width);
    struct.pointTo(columns[field].bytes, address(field), length(field));
    return struct;
  }

  @Override
  public @Nullable ArrayData getArray(int field) {
    if (isNullAt(field)) {
      return null;
    }
    UnsafeArrayData array = new UnsafeArrayData();
    array.pointTo(columns[field].bytes, address(field), length(field));
    return array;
  }

  @Override
  public @Nullable MapData getMap(int field) {
    if (isNullAt(field)) {
      return null;
    }
    UnsafeMapData map = new UnsafeMapData();
    map.pointTo(columns[field].bytes, address(field), length(field));
    return map;
  }

  @Override
  public CalendarInterval getInterval(int field) {
    return alone(field).getInterval(0);
  }

  @Override
  public VariantVal getVariant(int field) {
    return alone(field).getVariant(0);
  }

  @Override
  public Object get(int field, DataType type) {
    return SpecializedGettersReader.read(this, field, type, true, true);
  }

  @Override
  public void setNullAt(int field) {
    throw borrowed();
  }

  @Override
  public void update(int field, Object value) {
    throw borrowed();
  }

  @Override
  public InternalRow copy() {
    throw borrowed();
  }

  /** A byte string in an unsafe row of its own, which knows what to make of it. */
  @Override
  public UnsafeRow alone(int field) {
    return new RowWriter(List.of(DataTypes.BinaryType)).write(new Column[] {columns[field]}, row);
  }

  private long address(int field) {
    return (long) Platform.BYTE_ARRAY_OFFSET + Slices.start(columns[field].slice(row));
  }

  private int length(int field) {
    return Slices.length(columns[field].slice(row));
  }

  private static UnsupportedOperationException borrowed() {
    return new UnsupportedOperationException("A row of columns can only be read");
  }
}
