package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.Project;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other benchmarks, which check their answers. Below scale 1, TPC-DS divides by zero. */
@Tag("long")
class SuitesTest {
  @ParameterizedTest
  @CsvSource({"tpcds, 1", "etl, 0.002", "features, 0.002"})
  void bellowsGivesSparksAnswers(String suite, String scale) throws Exception {
    assertAnswersMatch(suite, "--scale=" + scale);
  }

  /** Only a few queries, as the tables have some 1,800 partitions each at any scale. */
  @Test
  void andOnTablesPartitionedByDate() throws Exception {
    assertAnswersMatch("tpcds-by-date", "--scale=0.01", "--queries=3,7,15,42");
  }

  private static void assertAnswersMatch(String suite, String... options) throws Exception {
    List<String> arguments = new ArrayList<>(List.of("bench", suite, "--data=" + suite));
    arguments.addAll(List.of(options));
    arguments.addAll(
        List.of(
            "--engines=bellows",
            "--passes=1",
            "--memory=2g",
            "--partitions=3",
            "--conf=spark.bellows.joinFilters.minScanSize=0"));
    Outcome outcome =
        new Launcher(
                Project.current().root(),
                Files.createDirectories(Fixtures.FOLDER),
                Map.of("BELLOWS_JAVA_OPTIONS", "-Xmx4g"))
            .run(arguments.toArray(String[]::new));
    assertThat(outcome.output()).as(outcome.errors()).contains("Every answer matches");
  }
}
