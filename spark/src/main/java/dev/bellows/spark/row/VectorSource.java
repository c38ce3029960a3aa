package dev.bellows.spark.row;

import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.device.FieldLayout;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;
import org.jspecify.annotations.Nullable;

/** Spark's columnar batches as ours. Only the columns and rows that are asked for are converted. */
public final class VectorSource implements ColumnSource {
  private final scala.collection.Iterator<ColumnarBatch> batches;
  private final List<DataType> types;
  private final ColumnBuilder[] builders;
  private final @Nullable UnsafeProjection[] toUnsafe;
  private ColumnarBatch batch = new ColumnarBatch(new ColumnVector[0], 0);

  // Spark's batch may be larger than ours, which is its rows from start up to end.
  private int start;
  private int end;

  public VectorSource(scala.collection.Iterator<ColumnarBatch> batches, List<DataType> types) {
    this.batches = batches;
    this.types = types;
    builders = Layout.typesOf(types).stream().map(ColumnBuilder::new).toArray(ColumnBuilder[]::new);
    toUnsafe = new UnsafeProjection[types.size()];
  }

  @Override
  public int advance() {
    while (end == batch.numRows()) {
      if (!batches.hasNext()) {
        return 0;
      }
      batch = batches.next();
      end = 0;
    }
    start = end;
    end = Math.min(batch.numRows(), start + Batch.MAX_ROWS);
    return end - start;
  }

  @Override
  public Column read(int column, int @Nullable [] positions, int count) {
    ColumnBuilder builder = builders[column];
    ColumnVector vector = batch.column(column);
    DataType type = types.get(column);
    FieldLayout layout = Layout.of(type);
    boolean isPrimitive = Layout.canCompare(type) && !(type instanceof DecimalType);
    builder.clear();
    for (int i = 0; i < count; i++) {
      int row = start + (positions == null ? i : positions[i]);
      if (vector.isNullAt(row)) {
        builder.appendNull();
      } else if (layout == FieldLayout.INT) {
        builder.appendWord(vector.getInt(row));
      } else if (layout == FieldLayout.LONG && isPrimitive) {
        builder.appendWord(vector.getLong(row));
      } else if (layout == FieldLayout.DOUBLE) {
        builder.appendWord(Double.doubleToRawLongBits(vector.getDouble(row)));
      } else if (type instanceof DecimalType decimal && layout == FieldLayout.LONG) {
        builder.appendWord(
            vector.getDecimal(row, decimal.precision(), decimal.scale()).toUnscaledLong());
      } else if (type instanceof StringType) {
        UTF8String text = vector.getUTF8String(row);
        int at = builder.appendBlank(text.numBytes());
        text.writeToMemory(builder.bytes(), (long) Platform.BYTE_ARRAY_OFFSET + at);
      } else {
        RowReader.append(projection(column).apply(batch.getRow(row)), 0, layout, builder);
      }
    }
    return builder.view();
  }

  private UnsafeProjection projection(int column) {
    UnsafeProjection projection = toUnsafe[column];
    if (projection == null) {
      projection = UnsafeProjection.create(new BoundReference(column, types.get(column), true));
      toUnsafe[column] = projection;
    }
    return projection;
  }

  @Override
  public void close() {}
}
