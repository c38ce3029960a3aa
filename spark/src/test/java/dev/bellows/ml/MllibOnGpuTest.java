package dev.bellows.ml;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.bellows.spark.Settings;
import dev.bellows.spark.gpu.ExecutorGpu;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesGpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Whole fits: plainly, with each partition split, and with a card that is lost on the way, which
 * shows that the kernel ran.
 */
@Order(Order.DEFAULT + 3)
class MllibOnGpuTest {
  @TempDir Path folder;

  /** The kernel's first launches are the self-check's. */
  @ParameterizedTest
  @CsvSource({
    "k-means, sum_by_centre, 1e-9",
    "logistic, find_slopes, 1e-9",
    "linear, sum_scatter, 1e-9",
    "pca, sum_scatter, 1e-9",
    "als, solve_equations, 1e-3"
  })
  void givesTheCpusModel(String name, String kernel, double tolerance) throws IOException {
    SharedSpark.require(UsesGpu.Card.settings());
    double[] expected = SharedSpark.with(Map.of(Settings.DEVICE, "cpu"), () -> fit(name));
    assertThat(fit(name)).containsExactly(expected, within(tolerance));
    assertThat(SharedSpark.with(Map.of(Settings.MAX_OFFLOAD, "40"), () -> fit(name)))
        .containsExactly(expected, within(tolerance));

    Path faults =
        Files.writeString(
            folder.resolve("faults.json"),
            "{\"cudaDriverFaults\": {\"cuLaunchKernel\": {\"kernel\": \""
                + kernel
                + "\", \"nthCall\": 8, \"substituteReturnCode\": 700}}}");
    Map<String, String> settings = new HashMap<>(UsesGpu.Card.settings());
    settings.putAll(Map.of(Settings.FAULTS, faults.toString(), Settings.MAX_OFFLOAD, "40"));
    SharedSpark.restart(settings);
    assertThat(ExecutorGpu.get().device()).isPresent();
    assertThat(fit(name)).containsExactly(expected, within(tolerance));
    assertThat(ExecutorGpu.get().device()).isEmpty();
  }

  private static double[] fit(String name) {
    Dataset<Row> rows = BesideMllibTest.rows(3);
    return switch (name) {
      case "k-means" ->
          Arrays.stream(new KMeans().setK(5).setMaxIter(4).fit(rows).clusterCenters())
              .flatMapToDouble(centre -> Arrays.stream(centre.toArray()))
              .toArray();
      case "logistic" ->
          new LogisticRegression().setMaxIter(4).fit(rows).coefficientMatrix().toArray();
      case "linear" ->
          new LinearRegression()
              .setSolver("l-bfgs")
              .setMaxIter(4)
              .fit(rows)
              .coefficients()
              .toArray();
      case "pca" -> new PCA().setK(3).setInputCol("features").fit(rows).pc().values();
      default -> {
        float[] factors =
            Sample.numbers(
                new ALS()
                    .setMaxIter(3)
                    .setNumBlocks(2)
                    .fit(rows.selectExpr("id % 61 user", "id % 53 item", "label rating"))
                    .userFactors(),
                "features");
        yield IntStream.range(0, factors.length).mapToDouble(at -> factors[at]).toArray();
      }
    };
  }
}
