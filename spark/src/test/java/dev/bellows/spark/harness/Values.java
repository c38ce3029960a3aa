package dev.bellows.spark.harness;

import dev.bellows.spark.row.Layout;
import java.util.HexFormat;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Spark's internal values as text that tells the two zeros, and invalid strings, apart. */
public final class Values {
  private Values() {}

  public static String ofRow(InternalRow row, StructType schema) {
    return ofAll(row, schema.size(), field -> schema.fields()[field].dataType());
  }

  public static String of(SpecializedGetters values, int index, DataType type) {
    Object value = values.isNullAt(index) ? null : values.get(index, type);
    if (value instanceof UTF8String text) {
      return text.isValid() ? "'" + text + "'" : HexFormat.of().formatHex(text.getBytes());
    }
    if (value instanceof byte[] bytes) {
      return HexFormat.of().formatHex(bytes);
    }
    if (value instanceof InternalRow row) {
      return ofRow(row, (StructType) Layout.sqlType(type));
    }
    if (value instanceof ArrayData array) {
      return ofArray(array, ((ArrayType) type).elementType());
    }
    if (value instanceof MapData map && type instanceof MapType entries) {
      return ofArray(map.keyArray(), entries.keyType())
          + ofArray(map.valueArray(), entries.valueType());
    }
    return String.valueOf(value);
  }

  private static String ofArray(ArrayData array, DataType type) {
    return ofAll(array, array.numElements(), index -> type);
  }

  private static String ofAll(SpecializedGetters values, int count, IntFunction<DataType> types) {
    StringJoiner text = new StringJoiner(", ", "[", "]");
    for (int i = 0; i < count; i++) {
      text.add(of(values, i, types.apply(i)));
    }
    return text.toString();
  }
}
