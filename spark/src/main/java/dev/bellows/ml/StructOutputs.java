package dev.bellows.ml;

import dev.bellows.kernel.device.Distance;
import dev.bellows.spark.learn.input.PointColumn;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.ml.util.SchemaUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.apache.spark.sql.types.StructType;

/**
 * The columns that a model takes from the fields of one struct. One whose name is empty is left
 * out.
 */
record StructOutputs(StructType fields, List<String> names) {
  static PointColumn points(StructType schema, String featuresCol, String metric) {
    return PointColumn.of(schema, featuresCol, distanceOf(metric));
  }

  static Distance distanceOf(String metric) {
    return Distance.valueOf(metric.toUpperCase(Locale.ROOT));
  }

  StructType appendTo(StructType schema) {
    StructType result = schema;
    for (int i = 0; i < names.size(); i++) {
      result =
          names.get(i).isEmpty()
              ? result
              : SchemaUtils.appendColumn(result, names.get(i), fields.apply(i).dataType(), true);
    }
    return result;
  }

  Dataset<Row> appendTo(Dataset<?> data, Column struct) {
    appendTo(data.schema());
    String whole = "whole_" + UUID.randomUUID().toString().replace('-', '_');
    Stream<Column> added =
        IntStream.range(0, names.size())
            .filter(i -> !names.get(i).isEmpty())
            .mapToObj(i -> functions.col(whole).getField(fields.apply(i).name()).as(names.get(i)));
    return data.withColumn(whole, struct)
        .select(Stream.concat(Stream.of(functions.col("*")), added).toArray(Column[]::new))
        .drop(whole);
  }
}
