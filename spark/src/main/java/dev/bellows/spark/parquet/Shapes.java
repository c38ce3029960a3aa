package dev.bellows.spark.parquet;

import dev.bellows.parquet.Shape;
import dev.bellows.spark.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.MessageType;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;

/** Spark's nested types, as Parquet sees them. */
public final class Shapes {
  private Shapes() {}

  /** Empty for a flat type. */
  public static List<StructField> partsOf(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(DataTypes.createStructField("element", array.elementType(), true));
    } else if (type instanceof MapType map) {
      return List.of(
          DataTypes.createStructField("key", map.keyType(), true),
          DataTypes.createStructField("value", map.valueType(), true));
    }
    return type instanceof StructType struct ? List.of(struct.fields()) : List.of();
  }

  static Shape.Kind kindOf(DataType nested) {
    return nested instanceof StructType
        ? Shape.Kind.STRUCT
        : nested instanceof ArrayType ? Shape.Kind.ARRAY : Shape.Kind.MAP;
  }

  /** Of a schema that Spark made for writing these fields, in its standard layout. */
  public static List<Shape<Integer>> forWriting(StructType fields, MessageType schema) {
    return childrenOf(fields, schema, 0, new AtomicInteger());
  }

  private static List<Shape<Integer>> childrenOf(
      DataType type, GroupType group, int definition, AtomicInteger leaves) {
    List<Shape<Integer>> children = new ArrayList<>();
    for (StructField part : partsOf(type)) {
      children.add(
          shapeOf(
              Layout.sqlType(part.dataType()), group.getType(children.size()), definition, leaves));
    }
    return children;
  }

  private static Shape<Integer> shapeOf(
      DataType type, org.apache.parquet.schema.Type stored, int outer, AtomicInteger leaves) {
    int definition =
        stored.isRepetition(org.apache.parquet.schema.Type.Repetition.OPTIONAL) ? outer + 1 : outer;
    if (stored.isPrimitive()) {
      return Shape.leaf(Layout.of(type), definition, leaves.getAndIncrement());
    }
    return Shape.group(
        kindOf(type),
        definition,
        type instanceof StructType
            ? childrenOf(type, stored.asGroupType(), definition, leaves)
            : childrenOf(
                type, stored.asGroupType().getType(0).asGroupType(), definition + 1, leaves));
  }
}
