package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.Project;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QualifyTest {
  @TempDir Path folder;

  /** One application's log is rolled and compressed, and the other's is neither. */
  @Test
  void ranksTheQueriesOfStockJobs() throws Exception {
    for (boolean rolled : new boolean[] {true, false}) {
      try (SparkSession spark =
          SparkSession.builder()
              .master("local[2]")
              .config("spark.ui.enabled", false)
              .config("spark.eventLog.enabled", true)
              .config("spark.eventLog.dir", folder.toString())
              .config("spark.eventLog.rolling.enabled", rolled)
              .config("spark.eventLog.compress", rolled)
              .getOrCreate()) {
        spark.sparkContext().setJobDescription(rolled ? "grouping\nrows" : "mapping");
        if (rolled) {
          spark.sql("SELECT id % 9, count(*) FROM range(100000) GROUP BY 1").collectAsList();
        } else {
          spark
              .range(100_000)
              .map((MapFunction<Long, String>) Object::toString, Encoders.STRING())
              .collectAsList();
        }
      }
    }
    assertThat(
            new Launcher(Project.current().root(), folder, Map.of())
                .run("qualify", folder.toString())
                .output())
        .containsPattern(" 100 +grouping rows\\s")
        .containsPattern(" 25 +mapping +DeserializeToObject, MapElements, SerializeFromObject");
  }

  @Test
  void namesAFileThatIsNoLog() throws Exception {
    Path file = Files.writeString(folder.resolve("notes.txt"), "not events");
    assertThat(
            new Launcher(Project.current().root(), folder, Map.of())
                .run("qualify", file.toString())
                .errors())
        .contains("notes.txt is not a whole event log");
  }
}
