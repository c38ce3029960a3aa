package dev.bellows.ml;

import static org.apache.spark.sql.functions.expr;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.apache.spark.ml.linalg.Vector;
import org.apache.spark.ml.linalg.Vectors;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@UsesSharedSpark
class NearestNeighborsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"euclidean", "sqeuclidean", "cosine", "inner_product", "manhattan"})
  void findsTheNearestAndSaves(String metric) throws IOException {
    Dataset<Row> items = Blobs.of(300, 6, 3, 4, 1).repartition(3);
    Dataset<Row> queries = Blobs.of(20, 6, 3, 4, 2);
    new NearestNeighbors()
        .setK(4)
        .setMetric(metric)
        .setIdCol("id")
        .fit(items)
        .save(folder + "/model");
    NearestNeighborsModel model = NearestNeighborsModel.load(folder + "/model");
    List<Row> all = items.collectAsList();
    for (Row row : model.transform(queries).collectAsList()) {
      ToDoubleFunction<Row> distance =
          item -> distance(metric, row.getAs("features"), item.getAs("features"));
      List<Row> expected =
          all.stream()
              .sorted(
                  Comparator.comparingDouble(
                      item -> (metric.startsWith("inner") ? -1 : 1) * distance.applyAsDouble(item)))
              .limit(4)
              .toList();
      assertThat(row.<Long>getList(3))
          .isEqualTo(expected.stream().map(item -> (long) item.getInt(0)).toList());
      assertThat(row.<Double>getList(4).stream().mapToDouble(value -> value).toArray())
          .containsExactly(expected.stream().mapToDouble(distance).toArray(), within(1e-12));
    }
  }

  @Test
  void joinsAsColumnsAndAsSparksRows() {
    Blobs.of(200, 3, 2, 30, 3).write().parquet(folder + "/rows");
    Dataset<Row> rows = SharedSpark.get().read().parquet(folder + "/rows");
    NearestNeighborsModel model = new NearestNeighbors().setK(3).fit(rows);
    Dataset<Row> queries = rows.withColumn("features", expr("if(id = 1, null, features)"));
    assertThat(Outcome.compare(() -> model.transform(queries)).names())
        .contains("BellowsProject")
        .doesNotContain("Project");
    assertThat(
            model
                .join(queries)
                .selectExpr(
                    "count(*)",
                    "count_if(query.blob = item.blob)",
                    "count_if(query.id = item.id AND distance = 0)")
                .first())
        .isEqualTo(RowFactory.create(597L, 597L, 199L));
    assertThat(model.setK(999).transform(rows).first().getList(3)).hasSize(200);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '"',
      textBlock =
          """
      array(1.0D, if(id = 7, double('NaN'), 2)); 'features' holds NaN
      array(1.0D, if(id = 7, null, 2)); a null element
      array(1.0D, if(id = 7, double('inf'), 2)); 'features' holds an infinite value
      if(id < 5, array(1.0, 2.0), array(1.0)); must be 2 in each row, and a row has 1
      if(id = 7, array(1.0), array(1.0, 2.0)); must be 2 in each row, and a row has 1
      if(id = 7, null, array(1.0)); 'features' must not be null
      array(id - 7); has no cosine distance
      """)
  void namesWrongVectors(String features, String message) {
    Dataset<Row> rows = SharedSpark.get().range(0, 10, 1, 2).selectExpr(features + " features");
    assertThatThrownBy(() -> new NearestNeighbors().setMetric("cosine").fit(rows))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
    assertThatThrownBy(() -> new Hdbscan().setMetric("cosine").fit(rows))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(message);
  }

  private static double distance(String metric, Vector one, Vector other) {
    return switch (metric) {
      case "euclidean" -> Math.sqrt(Vectors.sqdist(one, other));
      case "sqeuclidean" -> Vectors.sqdist(one, other);
      case "cosine" -> 1 - one.dot(other) / Vectors.norm(one, 2) / Vectors.norm(other, 2);
      case "inner_product" -> one.dot(other);
      default ->
          IntStream.range(0, one.size())
              .mapToDouble(i -> Math.abs(one.apply(i) - other.apply(i)))
              .sum();
    };
  }
}
