package dev.bellows.bench.result;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** A query's result as text, so that it can leave the JVM that computed it. */
public record Answer(List<String> columns, List<String> types, List<List<String>> rows) {
  public static Answer of(StructType schema, List<Row> rows) {
    List<String> types = new ArrayList<>();
    for (var field : schema.fields()) {
      types.add(field.dataType().sql());
    }
    return new Answer(
        List.of(schema.fieldNames()), types, rows.stream().map(Answer::cells).toList());
  }

  /** Keeps a decimal's scale and every bit of a double. */
  public static String cell(@Nullable Object value) {
    if (value == null) {
      return "NULL";
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : value.toString();
  }

  private static List<String> cells(Row row) {
    List<String> cells = new ArrayList<>();
    for (int index = 0; index < row.size(); index++) {
      cells.add(cell(row.get(index)));
    }
    return cells;
  }
}
