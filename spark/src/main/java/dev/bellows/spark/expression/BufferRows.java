package dev.bellows.spark.expression;

import dev.bellows.spark.interop.Trees;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GetStructField;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * Expressions between a value and the bytes of an unsafe row that holds only it, as a buffer may.
 */
public final class BufferRows {
  private BufferRows() {}

  public static Expression wrap(Expression value) {
    Expression row = Trees.struct(List.of(value));
    return Trees.invoke(
        BufferRows.class, "bytesOf", DataTypes.BinaryType, row, Trees.typeLiteral(row.dataType()));
  }

  public static Expression unwrap(Expression bytes, DataType type) {
    return new GetStructField(
        Trees.invoke(BufferRows.class, "rowOf", new StructType().add("value", type), bytes),
        0,
        Option.empty());
  }

  /** For Spark's generated code. In a column, a row is its bytes already. */
  public static byte[] bytesOf(InternalRow row, DataType type) {
    return UnsafeProjection.create((StructType) type).apply(row).getBytes();
  }

  public static InternalRow rowOf(byte[] bytes) {
    UnsafeRow row = new UnsafeRow(1);
    row.pointTo(bytes, bytes.length);
    return row;
  }
}
