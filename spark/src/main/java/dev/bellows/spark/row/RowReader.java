package dev.bellows.spark.row;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.BatchBuilder;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.device.FieldLayout;
import dev.bellows.spark.interop.Trees;
import java.math.BigInteger;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.unsafe.Platform;
import org.jspecify.annotations.Nullable;

/** Gathers Spark's rows into batches. */
public final class RowReader implements Operator {
  private final scala.collection.Iterator<InternalRow> rows;
  private final UnsafeRows unsafe;
  private final int[] wanted;
  private final FieldLayout[] layouts;
  private final BatchBuilder builder;
  private final TaskScope scope;
  private @Nullable Failure failure;

  /** The batches hold the wanted fields of rows of these types. */
  public RowReader(
      scala.collection.Iterator<InternalRow> rows,
      List<DataType> dataTypes,
      int[] wanted,
      TaskScope scope) {
    this.rows = rows;
    unsafe = new UnsafeRows(dataTypes);
    this.wanted = wanted;
    this.scope = scope;
    List<DataType> wantedTypes = Trees.pick(dataTypes, wanted);
    layouts = wantedTypes.stream().map(Layout::of).toArray(FieldLayout[]::new);
    builder = new BatchBuilder(Layout.typesOf(wantedTypes));
  }

  /** An error waits until the rows before it have been taken, as a LIMIT may stop before it. */
  @Override
  public @Nullable Batch next() {
    Failure.raiseIfPresent(failure);
    scope.checkCancelled();
    builder.clear();
    try {
      fill();
    } catch (Exception e) {
      failure = new Failure(builder.rows(), e);
      Failure.raiseIfPresent(builder.rows() == 0 ? failure : null);
    }
    return builder.rows() == 0 ? null : builder.view();
  }

  private void fill() {
    long bytes = 0;
    while (builder.rows() < Batch.MAX_ROWS
        && bytes < ByteBoundedOperator.MAX_BYTES
        && rows.hasNext()) {
      UnsafeRow row = unsafe.of(rows.next());
      for (int i = 0; i < wanted.length; i++) {
        append(row, wanted[i], layouts[i], builder.column(i));
      }
      builder.endRows(1);
      bytes += row.getSizeInBytes();
    }
  }

  public static void append(UnsafeRow row, int field, FieldLayout layout, ColumnBuilder column) {
    if (row.isNullAt(field)) {
      column.appendNull();
      return;
    }
    switch (layout) {
      case BOOLEAN -> column.appendWord(row.getBoolean(field) ? 1 : 0);
      case BYTE -> column.appendWord(row.getByte(field));
      case SHORT -> column.appendWord(row.getShort(field));
      case INT -> column.appendWord(row.getInt(field));
      case LONG, DOUBLE -> column.appendWord(row.getLong(field));
      case FLOAT -> column.appendWord(Double.doubleToRawLongBits(row.getFloat(field)));
      case WIDE_DECIMAL -> column.appendWide(new BigInteger(row.getBinary(field)));
      case BYTES -> appendBytes(row, row.getLong(field), column);
    }
  }

  /** The field's word is [offset in the row:32][length:32]. */
  private static void appendBytes(UnsafeRow row, long word, ColumnBuilder column) {
    int length = (int) word;
    int start = column.appendBlank(length);
    Platform.copyMemory(
        row.getBaseObject(),
        row.getBaseOffset() + (word >>> 32),
        column.bytes(),
        (long) Platform.BYTE_ARRAY_OFFSET + start,
        length);
  }
}
