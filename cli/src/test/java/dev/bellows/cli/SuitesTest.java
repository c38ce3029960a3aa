package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.Project;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The other benchmarks at a tiny scale. Each checks its answers, and TPC-DS its plans too. */
@Tag("long")
class SuitesTest {
  @ParameterizedTest
  @CsvSource({"tpcds, 0.1", "tpcds-by-date, 0.01", "etl, 0.002", "features, 0.002"})
  void bellowsGivesSparksAnswers(String suite, String scale) throws Exception {
    Outcome outcome =
        new Launcher(Project.current().root(), Files.createDirectories(Fixtures.FOLDER), Map.of())
            .run(
                "bench",
                suite,
                "--scale=" + scale,
                "--data=" + suite,
                "--engines=bellows",
                "--passes=1",
                "--memory=2g",
                "--partitions=3",
                "--conf=spark.bellows.joinFilters.minScanSize=0");
    assertThat(outcome.output()).as(outcome.errors()).contains("Every answer matches");
  }
}
