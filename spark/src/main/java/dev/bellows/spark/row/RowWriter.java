package dev.bellows.spark.row;

import dev.bellows.engine.task.Operator;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.device.FieldLayout;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.UserDefinedType;
import org.jspecify.annotations.Nullable;

/** Turns rows of columns into an {@link UnsafeRow}, which it reuses. */
public final class RowWriter {
  private final List<DataType> dataTypes;
  private final FieldLayout[] layouts;
  private final UnsafeRowWriter writer;

  public RowWriter(List<DataType> dataTypes) {
    this.dataTypes = dataTypes;
    layouts = dataTypes.stream().map(Layout::of).toArray(FieldLayout[]::new);
    writer = new UnsafeRowWriter(layouts.length, 64);
  }

  /** Ends with null. */
  public Supplier<@Nullable InternalRow> rows(Operator batches) {
    return new Supplier<>() {
      private Batch batch = new Batch(new Column[0], 0);
      private int row;

      @Override
      public @Nullable InternalRow get() {
        if (row == batch.rows) {
          Batch next = batches.next();
          if (next == null) {
            return null;
          }
          batch = next;
          row = 0;
        }
        return write(batch.columns, row++);
      }
    };
  }

  public UnsafeRow write(Column[] columns, int row) {
    writer.reset();
    writer.zeroOutNullBytes();
    for (int field = 0; field < layouts.length; field++) {
      if (columns[field].isNull(row)) {
        writeNull(field);
      } else {
        writeValue(field, columns[field], row);
      }
    }
    return writer.getRow();
  }

  private void writeValue(int field, Column column, int row) {
    long word = column.values[row];
    switch (layouts[field]) {
      case BOOLEAN, BYTE -> writer.write(field, (byte) word);
      case SHORT -> writer.write(field, (short) word);
      case INT -> writer.write(field, (int) word);
      case LONG, DOUBLE -> writer.write(field, word);
      case FLOAT -> writer.write(field, (float) Double.longBitsToDouble(word));
      case WIDE_DECIMAL -> writeWide(field, column.bigInteger(row));
      case BYTES -> {
        long slice = column.slice(row);
        writer.write(field, column.bytes, Slices.start(slice), Slices.length(slice));
      }
    }
  }

  /** Spark compares rows as bytes, so nulls reserve the room that its own writer gives them. */
  private void writeNull(int field) {
    if (layouts[field] == FieldLayout.WIDE_DECIMAL) {
      writeWide(field, null);
    } else if (dataTypes.get(field) instanceof CalendarIntervalType) {
      writer.write(field, (org.apache.spark.unsafe.types.CalendarInterval) null);
    } else {
      writer.setNullAt(field);
    }
  }

  private void writeWide(int field, @Nullable BigInteger unscaled) {
    DataType dataType = dataTypes.get(field);
    DecimalType decimal =
        (DecimalType) (dataType instanceof UserDefinedType<?> user ? user.sqlType() : dataType);
    Decimal value =
        unscaled == null ? null : Decimal.apply(new BigDecimal(unscaled, decimal.scale()));
    writer.write(field, value, decimal.precision(), decimal.scale());
  }
}
