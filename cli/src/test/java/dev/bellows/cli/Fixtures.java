package dev.bellows.cli;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.Project;
import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.condition.OS;

/** What the tests of the packaged jar share. */
final class Fixtures {
  /** Outlives the tests, for the sake of the engines' logs. */
  static final Path FOLDER = Project.current().root().resolve("cli/target/tpch");

  /** On tiny tables the optimising compiler costs more than it saves. */
  static final String QUICK_START = "-XX:TieredStopAtLevel=1";

  private static TableFolder tiny;

  private Fixtures() {}

  /** At this scale every query finds rows, so that none passes by being empty. */
  static synchronized TableFolder tinyTables() throws IOException {
    if (tiny == null) {
      FileUtils.deleteDirectory(FOLDER.toFile());
      tiny = tables(0.02);
    }
    return tiny;
  }

  static TableFolder tables(double scale) throws IOException {
    TableFolder data = TableFolder.under(Suite.TPCH, FOLDER, scale);
    EmbeddedSpark.generate(data, scale);
    return data;
  }

  static String standIn() throws IOException, InterruptedException {
    if (!Boolean.parseBoolean(System.getenv("BELLOWS_REQUIRE_ALL_TESTS"))) {
      assumeTrue(
          OS.LINUX.isCurrentOs() && Outcome.of("sh", "-c", "command -v g++").status() == 0,
          "the CUDA stand-in needs Linux, with g++ on PATH");
    }
    return HostCard.buildStandIn(Project.current()).standIn().toString();
  }
}
