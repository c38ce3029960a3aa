package dev.bellows.spark.learn.gang;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertTimeoutPreemptively;

import dev.bellows.BellowsPlugin;
import dev.bellows.cuda.Background;
import dev.bellows.learn.trees.Recipe;
import dev.bellows.learn.trees.grow.Growth;
import dev.bellows.learn.trees.loss.CustomMetric;
import dev.bellows.learn.trees.model.Forest;
import dev.bellows.learn.trees.model.Goal;
import dev.bellows.learn.trees.model.Objective;
import dev.bellows.ml.BoostedTreesRegressionModel;
import dev.bellows.ml.BoostedTreesRegressor;
import dev.bellows.ml.Hdbscan;
import dev.bellows.ml.HdbscanModel;
import dev.bellows.ml.NearestNeighbors;
import dev.bellows.ml.NearestNeighborsModel;
import dev.bellows.ml.Sample;
import dev.bellows.spark.Settings;
import dev.bellows.spark.gpu.Placement;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesGpu;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.learn.input.Bounds;
import dev.bellows.spark.learn.input.ExampleColumns;
import dev.bellows.spark.learn.input.ExampleSet;
import dev.bellows.spark.learn.input.FeatureColumns;
import dev.bellows.spark.learn.trees.Training;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.SparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.internal.SQLConf;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults in real executor processes, in mid-training. */
@Order(Order.DEFAULT - 1)
class TreeFaultsTest {
  private static final int ROUNDS = 14;
  private static final int FAILING_ROUND = 6;
  private static final float MARKED_LABEL = 0.125f;

  @TempDir Path folder;

  /** Notes each round in a file, as it meets the one marked row, and may strike once. */
  private record Saboteur(String file, String deed) implements CustomMetric {
    @Override
    public double of(double[] predictions, double label) {
      if (label == MARKED_LABEL) {
        try {
          Files.writeString(
              Path.of(file), "x", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
          strike(Files.size(Path.of(file)) == FAILING_ROUND);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
      return 0;
    }

    private void strike(boolean now) {
      if (deed.equals("linger")) {
        // So that training outlasts the executor whose card has failed.
        Background.pause(Duration.ofMillis(400));
      } else if (now && deed.equals("throw")) {
        throw new IllegalStateException("sabotage");
      } else if (now && deed.equals("halt")) {
        Runtime.getRuntime().halt(1);
      }
    }
  }

  @Test
  void everyFaultEndsInTheSameBytes() throws Exception {
    Path faults =
        Files.writeString(
            folder.resolve("faults.json"),
            "{\"cudaDriverFaults\": {\"cuLaunchKernel\": {\"executor\": 0, \"kernel\": \"sum_panels\", \"nthCall\": 15, \"substituteReturnCode\": 700}}}");
    Map<String, String> settings = new HashMap<>(UsesGpu.Card.settings());
    settings.putAll(
        Map.of(
            Settings.FAULTS,
            faults.toString(),
            "spark.authenticate",
            "true",
            "spark.authenticate.secret",
            "for the test",
            "spark.network.crypto.enabled",
            "true",
            "spark.serializer",
            "org.apache.spark.serializer.KryoSerializer",
            "spark.kryo.registrationRequired",
            "true"));
    try (SparkSession spark = cluster(settings)) {
      Dataset<Row> rows = rows(spark);
      byte[] undisturbed = train(rows, "nothing", "cpu", 0).toXgboostJson();
      assertThat(train(rows, "throw", "cpu", 2).toXgboostJson()).isEqualTo(undisturbed);
      assertTheShuffleIsNeeded(rows);
      BoostedTreesRegressionModel onGpu = train(rows, "linger", "gpu", 2);
      assertThat(onGpu.toXgboostJson()).isEqualTo(undisturbed);
      assertThat(Scala.<String>list(spark.sparkContext().getExecutorIds())).doesNotContain("0");
      assertThat(onGpu.summary().gpuRows())
          .as("the retry, on hosts whose one card has failed")
          .isZero();
      assertThat(train(rows, "halt", "cpu", 2).toXgboostJson()).isEqualTo(undisturbed);
      BoostedTreesRegressionModel later = train(rows, "again", "gpu", 0);
      assertThat(later.toXgboostJson()).isEqualTo(undisturbed);
      assertThat(later.summary().gpuRows()).isPositive();
      assertModelsAgreeOnBothDevices(later, rows);
    }
  }

  @Test
  void dynamicAllocationStillTrains() throws Exception {
    try (SparkSession spark =
        cluster(
            Map.of(
                "spark.dynamicAllocation.enabled",
                "true",
                "spark.dynamicAllocation.initialExecutors",
                "2",
                Settings.ML_TIMEOUT,
                "100s"))) {
      Dataset<Row> rows = rows(spark);
      byte[] undisturbed = train(rows, "nothing", "cpu", 0).toXgboostJson();
      assertThat(train(rows, "throw", "cpu", 2).toXgboostJson()).isEqualTo(undisturbed);
      assertThat(estimator("tooMany").setNumWorkers(3).fit(rows).toXgboostJson())
          .isEqualTo(undisturbed);
    }
  }

  @Tag("long")
  @Test
  void aNodeThatNeverComesBackIsDoneWithout() throws Exception {
    try (SparkSession spark = cluster(Map.of(Settings.ML_TIMEOUT, "60s"))) {
      Dataset<Row> rows = rows(spark);
      byte[] undisturbed = train(rows, "nothing", "cpu", 0).toXgboostJson();
      spark.sparkContext().requestTotalExecutors(1, 0, Scala.map(Map.of()));
      assertThat(train(rows, "halt", "cpu", 2).toXgboostJson()).isEqualTo(undisturbed);
      assertThat(new Slots(spark.sparkContext()).now()).isEqualTo(1);
    }
  }

  /** The same stage and the same failure, with nothing after the stage. */
  private void assertTheShuffleIsNeeded(Dataset<Row> rows) {
    SparkContext context = rows.sparkSession().sparkContext();
    Recipe recipe =
        new Recipe(
            Goal.of(Objective.SQUARED_ERROR, 1),
            Growth.USUAL,
            new Forest.Schema(Sample.WIDTH, List.of(), List.of()),
            0,
            null,
            ROUNDS,
            0,
            List.of(),
            null,
            null,
            new Saboteur(folder + "/control", "throw"));
    ExampleColumns columns =
        new ExampleColumns(
            FeatureColumns.of(rows.schema(), "features", List.of(), Float.NaN),
            "label",
            Bounds.FINITE,
            "",
            null,
            "");
    try (ExampleSet set = ExampleSet.read(rows, columns, 1, "rows")) {
      Training training =
          new Training(
              recipe,
              List.of(set),
              Placement.of(SQLConf.get(), true, Map.of()),
              Optional.empty(),
              1);
      try (Desk desk = new Desk(context.env().rpcEnv(), training::answer)) {
        assertThatThrownBy(() -> new Gang(context, training, 2, 1).stage(desk, 0).count())
            .hasMessageContaining("failed barrier ResultStage")
            .hasMessageContaining("sabotage");
      }
    }
  }

  /** On the same cluster, which is slow to start. */
  private static void assertModelsAgreeOnBothDevices(
      BoostedTreesRegressionModel trees, Dataset<Row> rows) {
    Dataset<Row> points =
        rows.sparkSession()
            .range(4100)
            .selectExpr("id", "array(id % 64 + id div 64 % 2 * 99, sin(id)) features");
    List<List<Object>> outcomes = new ArrayList<>();
    for (String device : List.of("gpu", "cpu")) {
      rows.sparkSession().conf().set(Settings.DEVICE, device);
      NearestNeighborsModel neighbors = new NearestNeighbors().setIdCol("id").fit(points);
      HdbscanModel clusters = new Hdbscan().fit(points);
      outcomes.add(
          List.of(
              Set.copyOf(trees.transform(rows).select("label", "prediction").collectAsList()),
              neighbors.transform(points.where("id < 300")).collectAsList(),
              clusters.transform(points).collectAsList()));
      assertThat(List.of(neighbors.gpuRows(), clusters.gpuRows()))
          .allMatch(count -> (count > 0) == device.equals("gpu"));
    }
    assertThat(outcomes.get(0)).isEqualTo(outcomes.get(1));
    assertThat(trees.gpuRows()).isEqualTo(1000);
  }

  private BoostedTreesRegressionModel train(
      Dataset<Row> rows, String deed, String device, int mostRedone) throws IOException {
    Slots slots = new Slots(rows.sparkSession().sparkContext());
    assertTimeoutPreemptively(
        Duration.ofMinutes(2),
        () -> {
          while (slots.now() < 2) {
            Background.pause(Slots.TICK);
          }
        });
    BoostedTreesRegressionModel model =
        assertTimeoutPreemptively(
            Duration.ofMinutes(3), () -> estimator(deed).setDevice(device).fit(rows));
    assertThat(Files.size(folder.resolve(deed)))
        .as("rounds computed")
        .isBetween(ROUNDS + (deed.matches("throw|halt") ? 1L : 0), (long) ROUNDS + mostRedone);
    return model;
  }

  private BoostedTreesRegressor estimator(String deed) {
    return new BoostedTreesRegressor()
        .setNumRound(ROUNDS)
        .setMaxDepth(3)
        .setSubsample(0.8)
        .setNumWorkers(2)
        .setCustomEval(new Saboteur(folder + "/" + deed, deed));
  }

  /** They come through a shuffle, which a lost executor takes with it. */
  private static Dataset<Row> rows(SparkSession spark) {
    Sample sample = Sample.of(1000, 1, true, score -> score);
    sample.labels()[0] = MARKED_LABEL;
    return sample.frame(spark).select("features", "label").repartition(4);
  }

  private static SparkSession cluster(Map<String, String> settings) throws IOException {
    Files.createDirectories(Path.of(System.getenv("SPARK_HOME"), "jars"));
    SparkSession.getDefaultSession()
        .foreach(
            running -> {
              running.stop();
              return running;
            });
    SparkSession.Builder builder =
        SparkSession.builder()
            .master("local-cluster[2,1,1024]")
            .config("spark.plugins", BellowsPlugin.class.getName())
            .config("spark.executor.extraClassPath", System.getProperty("java.class.path"))
            .config("spark.executor.extraJavaOptions", "-XX:TieredStopAtLevel=1")
            .config("spark.sql.warehouse.dir", SharedSpark.newDirectory().getPath())
            .config("spark.ui.enabled", false);
    settings.forEach(builder::config);
    return builder.getOrCreate();
  }
}
