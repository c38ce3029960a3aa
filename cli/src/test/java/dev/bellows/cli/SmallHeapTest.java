package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.Project;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs small-heap.sql through the launcher. */
@Tag("long")
class SmallHeapTest {
  @Test
  void survivesWhatSparkDoes(@TempDir Path folder) throws Exception {
    String script;
    try (InputStream text = SmallHeapTest.class.getResourceAsStream("/small-heap.sql")) {
      script =
          new String(text.readAllBytes(), StandardCharsets.UTF_8)
              .replace("$columns", repeat(1000, "string(id % 97 + #) AS c#", ", "))
              .replace("$branches", repeat(1000, "WHEN id = # THEN int(c#) - id % 97", " "))
              .replace("$unions", repeat(300, "SELECT c# FROM broad WHERE id = #", " UNION ALL "));
    }
    Files.writeString(folder.resolve("script.sql"), script);
    Outcome outcome =
        new Launcher(
                Project.current().root(),
                folder,
                Map.of(
                    "BELLOWS_JAVA_OPTIONS",
                    "-Xmx1g -XX:ActiveProcessorCount=2 -XX:+PrintCommandLineFlags"))
            .run("sql", "-f", "script.sql");
    assertThat(outcome.status()).as(outcome.errors()).isZero();
    assertThat(outcome.output()).contains("-XX:MaxHeapSize=" + (1 << 30), "unions");
  }

  private static String repeat(int count, String text, String separator) {
    return IntStream.range(0, count)
        .mapToObj(i -> text.replace("#", String.valueOf(i)))
        .collect(Collectors.joining(separator));
  }
}
