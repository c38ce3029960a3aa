package dev.bellows.spark.learn.input;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.functions;
import org.jspecify.annotations.Nullable;

/** The columns that are learnt from. An empty name is no column. */
public record ExampleColumns(
    FeatureColumns features,
    String label,
    Bounds labels,
    String weight,
    @Nullable Margins margins,
    String group)
    implements Serializable {

  /**
   * The features, and then the label, weight, margin and group that there are. A group's rows lie
   * together.
   */
  Dataset<Row> select(Dataset<?> data, int partitionsForGroups) {
    List<org.apache.spark.sql.Column> columns = new ArrayList<>(features.columns());
    for (String name : weight.isEmpty() ? List.of(label) : List.of(label, weight)) {
      FeatureColumns.requireNumbers(data.schema(), name);
      columns.add(functions.col(name).cast("double"));
    }
    if (margins != null) {
      columns.add(margins.column());
    }
    if (!group.isEmpty()) {
      FeatureColumns.typeOf(data.schema(), group);
      columns.add(
          functions.when(
              functions.col(group).isNotNull(), functions.xxhash64(functions.col(group))));
    }
    Dataset<Row> selected =
        data.select(
            IntStream.range(0, columns.size())
                .mapToObj(i -> columns.get(i).as("_" + i))
                .toArray(org.apache.spark.sql.Column[]::new));
    org.apache.spark.sql.Column last = functions.col("_" + (columns.size() - 1));
    return group.isEmpty()
        ? selected
        : selected.repartition(partitionsForGroups, last).sortWithinPartitions(last);
  }
}
