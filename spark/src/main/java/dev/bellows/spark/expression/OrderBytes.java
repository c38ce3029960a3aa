package dev.bellows.spark.expression;

import dev.bellows.kernel.function.Floats;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.row.Layout;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Nested values as byte strings that sort as Spark sorts the values. */
public final class OrderBytes {
  private static final int END = 0;
  private static final int NULL = 1;
  private static final int PRESENT = 2;

  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private OrderBytes() {}

  public static Expression of(Expression value) {
    return Trees.invoke(
        OrderBytes.class,
        "encode",
        DataTypes.BinaryType,
        value,
        Trees.typeLiteral(value.dataType()));
  }

  /** Spark's generated code calls this. */
  public static byte[] encode(Object value, DataType type) {
    OrderBytes encoder = new OrderBytes();
    encoder.write(value, type);
    return encoder.bytes.toByteArray();
  }

  private void write(Object value, DataType type) {
    if (type instanceof StructType struct) {
      for (int i = 0; i < struct.size(); i++) {
        writePart((InternalRow) value, i, struct.fields()[i].dataType());
      }
    } else if (type instanceof ArrayType array) {
      for (int i = 0; i < ((ArrayData) value).numElements(); i++) {
        writePart((ArrayData) value, i, array.elementType());
      }
      bytes.write(END);
    } else if (value instanceof UTF8String || value instanceof byte[]) {
      writeText(value instanceof UTF8String text ? text.getBytes() : (byte[]) value);
    } else if (value instanceof Decimal decimal) {
      BigInteger unscaled =
          decimal.toJavaBigDecimal().setScale(((DecimalType) type).scale()).unscaledValue();
      writeWord(unscaled.shiftRight(Long.SIZE).longValue());
      writeWord(unscaled.longValue() ^ Long.MIN_VALUE);
    } else if (value instanceof Number number) {
      writeWord(
          Layout.typeOf(type).isFloating()
              ? Floats.rank(number.doubleValue())
              : number.longValue());
    } else {
      bytes.write((Boolean) value ? 1 : 0);
    }
  }

  private void writePart(SpecializedGetters whole, int index, DataType type) {
    bytes.write(whole.isNullAt(index) ? NULL : PRESENT);
    if (!whole.isNullAt(index)) {
      write(whole.get(index, type), type);
    }
  }

  /** A zero is followed by 1, and the text by two zeros. */
  private void writeText(byte[] text) {
    for (byte part : text) {
      bytes.write(part);
      if (part == 0) {
        bytes.write(1);
      }
    }
    bytes.write(END);
    bytes.write(END);
  }

  private void writeWord(long word) {
    bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(word ^ Long.MIN_VALUE).array());
  }
}
