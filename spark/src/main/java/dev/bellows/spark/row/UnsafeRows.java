package dev.bellows.spark.row;

import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.jspecify.annotations.Nullable;

/** Gives any of Spark's rows as an unsafe one, valid until the next. */
public final class UnsafeRows {
  private final List<DataType> dataTypes;
  private @Nullable UnsafeProjection projection;

  public UnsafeRows(List<DataType> dataTypes) {
    this.dataTypes = dataTypes;
  }

  public UnsafeRow of(InternalRow row) {
    if (row instanceof UnsafeRow unsafeRow) {
      return unsafeRow;
    }
    if (projection == null) {
      projection = UnsafeProjection.create(dataTypes.toArray(new DataType[0]));
    }
    return projection.apply(row);
  }
}
