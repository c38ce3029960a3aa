package dev.bellows.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@UsesSharedSpark
class HdbscanTest {
  private static final String SCIKIT_LEARN =
      """
      import json, sys, numpy, sklearn.cluster
      points = numpy.loadtxt(sys.argv[1], delimiter=",")
      for settings in sys.argv[2:]:
          model = sklearn.cluster.HDBSCAN(**json.loads(settings)).fit(points)
          print(*model.labels_)
          print(*model.probabilities_)
          print(*model.dbscan_clustering(0.5, model.min_cluster_size))
      """;

  @TempDir Path folder;

  @Test
  void manyTasksFindTheBlobsWhateverTheOrder() throws IOException {
    Dataset<Row> rows = Blobs.of(6000, 2, 4, 20, 1);
    HdbscanModel model = new Hdbscan().setMinClusterSize(50).setMinSamples(8).fit(rows);
    assertThat(model.transform(rows).select("blob", "prediction").distinct().count()).isEqualTo(4);
    assertThat(model.clusterPersistence()).hasSize(4);
    new Hdbscan()
        .setMinClusterSize(50)
        .setMinSamples(8)
        .fit(rows.repartition(5))
        .save(folder + "/model");
    HdbscanModel other = HdbscanModel.load(folder + "/model");
    Dataset<Row> more = rows.union(Blobs.of(400, 2, 4, 20, 2));
    assertThat(other.transform(more).collectAsList())
        .isEqualTo(model.transform(more).collectAsList());
    assertThat(other.minimumSpanningTree().collectAsList())
        .hasSize(5999)
        .isEqualTo(model.minimumSpanningTree().collectAsList());
    assertThat(
            model
                .transform(more)
                .where("prediction >= 0")
                .groupBy("blob", "prediction")
                .count()
                .where("count > 1590")
                .count())
        .isEqualTo(4);
    Row far = model.transform(SharedSpark.get().sql("SELECT array(300, 300) features")).first();
    assertThat(far.getInt(1)).isEqualTo(-1);
    assertThat(far.getDouble(3)).isGreaterThan(0.99);
  }

  @Test
  void theTreesAreOfTheRows() {
    Dataset<Row> rows =
        SharedSpark.get().sql("SELECT array(x) features FROM VALUES 0, 1, 1, 3, 10, 12, 13 t(x)");
    HdbscanModel model = new Hdbscan().setMinClusterSize(3).setMinSamples(2).fit(rows);
    assertThat(Sample.numbers(model.minimumSpanningTree(), "distance"))
        .containsExactly(1, 1, 2, 2, 7);
    assertThat(
            model
                .points()
                .selectExpr("sum(rows)", "sum(coreDistance)", "count(DISTINCT label)")
                .first())
        .isEqualTo(RowFactory.create(7L, 7.0, 2L));
    assertThat(model.singleLinkageTree().where("id = 10").select("distance", "size").first())
        .isEqualTo(RowFactory.create(7.0, 7));
    assertThat(
            model
                .condensedTree()
                .where("parent = 6")
                .selectExpr("sum(size)", "max(lambda)")
                .first())
        .isEqualTo(RowFactory.create(7L, 1 / 7.0));
    assertThat(model.dbscan(rows, 1.5).where("prediction >= 0").count()).isEqualTo(3);
    assertThat(model.setMinClusterSize(4).numClusters()).isZero();
    assertThat(model.setAllowSingleCluster(true).numClusters()).isEqualTo(1);
  }

  @Test
  void fewRowsAndManyCopiesGiveAResultOrAMessage() {
    Dataset<Row> copies = SharedSpark.get().range(100_000).selectExpr("array(id % 2, 5) features");
    assertThat(
            new Hdbscan().fit(copies).transform(copies).drop("features").distinct().collectAsList())
        .containsExactlyInAnyOrder(RowFactory.create(0, 1.0, 0.0), RowFactory.create(1, 1.0, 0.0));
    assertThat(
            new Hdbscan()
                .setMinSamples(1)
                .fit(copies.limit(1))
                .transform(copies.limit(2))
                .where("prediction = -1 AND NOT isnan(outlierScore)")
                .count())
        .isEqualTo(2);
    assertThatThrownBy(() -> new Hdbscan().fit(copies.limit(4)))
        .hasMessageContaining("minSamples is 5, and there are only 4 rows");
    assertThatThrownBy(() -> new Hdbscan().fit(copies.limit(0))).hasMessageContaining("no rows");
    assertThatThrownBy(
            () ->
                new Hdbscan()
                    .fit(SharedSpark.get().range(100_000_000).selectExpr("array(id) features")))
        .hasMessageContaining("and there are 100000000");
  }

  /**
   * Above two samples, the edges of one point tie, and scikit-learn takes them in no defined order.
   */
  @Tag("long")
  @Test
  void labelsAreScikitLearns() throws Exception {
    String python = System.getenv("BELLOWS_PEERS_PYTHON");
    assumeTrue(python != null, "BELLOWS_PEERS_PYTHON does not name a Python with scikit-learn");
    Dataset<Row> rows = Blobs.of(900, 3, 6, 5, 3);
    Path file =
        Files.write(
            folder.resolve("points"),
            rows.collectAsList().stream()
                .map(row -> row.get(2).toString().replaceAll("[\\[\\]]", ""))
                .toList());
    List<Map<String, Object>> cases =
        Stream.<Map<String, Object>>of(
                Map.of(),
                Map.of("cluster_selection_method", "leaf"),
                Map.of("cluster_selection_epsilon", 0.75),
                Map.of("max_cluster_size", 100),
                Map.of("metric", "manhattan"),
                Map.of("min_samples", 1),
                Map.of("cluster_selection_method", "leaf", "cluster_selection_epsilon", 0.6),
                Map.of("allow_single_cluster", true, "min_cluster_size", 400),
                Map.of("min_samples", 1, "alpha", 1.5))
            .map(
                own -> {
                  Map<String, Object> settings =
                      new HashMap<>(Map.of("min_cluster_size", 10, "min_samples", 2));
                  settings.putAll(own);
                  return settings;
                })
            .toList();
    List<String> command = new ArrayList<>(List.of(python, "-c", SCIKIT_LEARN, file.toString()));
    cases.forEach(settings -> command.add(new ObjectMapper().valueToTree(settings).toString()));
    Iterator<String> lines =
        new ProcessBuilder(command)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start()
            .inputReader()
            .lines()
            .iterator();
    for (Map<String, Object> settings : cases) {
      Hdbscan estimator = new Hdbscan();
      NamedValues.apply(settings, estimator);
      HdbscanModel model = estimator.fit(rows);
      assertThat(renamed(labelsOf(model.transform(rows))))
          .as("%s", settings)
          .isEqualTo(renamed(Arrays.stream(lines.next().split(" "))));
      assertThat(
              model.transform(rows).collectAsList().stream()
                  .mapToDouble(row -> row.getDouble(4))
                  .toArray())
          .containsExactly(
              Arrays.stream(lines.next().split(" ")).mapToDouble(Double::parseDouble).toArray(),
              within(1e-9));
      assertThat(renamed(labelsOf(model.dbscan(rows, 0.5))))
          .isEqualTo(renamed(Arrays.stream(lines.next().split(" "))));
    }
  }

  private static Stream<String> labelsOf(Dataset<Row> placed) {
    return placed.select("prediction").collectAsList().stream().map(row -> row.get(0).toString());
  }

  /** In the order of their first rows, with noise as 0. */
  private static List<Integer> renamed(Stream<String> labels) {
    Map<String, Integer> names = new HashMap<>(Map.of("-1", 0));
    return labels.map(label -> names.computeIfAbsent(label, key -> names.size())).toList();
  }
}
