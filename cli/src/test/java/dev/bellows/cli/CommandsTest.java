package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bellows.bench.Project;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands as a user meets them: in a JVM like the launcher's, and in another directory. */
class CommandsTest {
  private static final Path ROOT = Project.current().root();

  @TempDir Path directory;

  @Test
  void aScriptRunsUntilItsFirstError() throws Exception {
    Files.writeString(
        directory.resolve("script.sql"),
        """
        INSERT OVERWRITE DIRECTORY 'numbers' USING parquet SELECT id FROM range(5);
        SELECT sum(id) AS total, 'é;' AS text, '${greeting}' AS setting FROM parquet.`numbers`;
        -- Fails in a task.
        SELECT 1 / id FROM parquet.`numbers`;
        SELECT 'not reached';
        """);
    Outcome outcome = bellows("sql", "-f", "script.sql", "--conf", "greeting=hello");
    assertThat(outcome.output().lines())
        .as(outcome.errors())
        .containsExactly("total  text  setting", "   10  é;    hello");
    assertThat(outcome.errors()).contains("line 4", "[DIVIDE_BY_ZERO]").doesNotContain("\tat ");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void theDoctorChecksACard() throws Exception {
    Outcome outcome =
        new Launcher(ROOT, directory, Map.of("LD_LIBRARY_PATH", Fixtures.standIn())).run("doctor");
    assertThat(outcome.output())
        .as(outcome.errors())
        .contains("Spark", "CUDA stand-in")
        .containsPattern("Self-check +passed");
    assertThat(outcome.status()).isZero();
  }

  @Test
  void theDoctorIsContentWithNoCard() throws Exception {
    Outcome outcome = bellows("doctor");
    assertThat(outcome.output()).as(outcome.errors()).contains("SIMD").doesNotContain("stand-in");
    assertThat(outcome.status()).isZero();
  }

  @Test
  void theDemoFindsThatTheAnswersAgree() throws Exception {
    Outcome outcome = bellows("demo", "--scale", "0.01", "--data", "tables");
    assertThat(outcome.status()).as(outcome.errors()).isZero();
    assertThat(outcome.output()).contains("Q1 ", "total", "The answers agree.");
  }

  @Test
  void aMicroBenchmarkRunsByItsName() throws Exception {
    Outcome outcome = bellows("bench", "micro", "Decoding.plainNumbers");
    assertThat(outcome.output())
        .as(outcome.errors())
        .containsPattern("plainNumbers +avgt .* ns/op");
    assertThat(bellows("bench", "micro", "nothing").errors()).contains("No benchmark's name");
  }

  @Test
  void tablesOfAnotherScaleAreRefused() throws Exception {
    Files.writeString(directory.resolve("scale.txt"), "1\n");
    Outcome outcome = bellows("bench", "tpch", "--scale", "10", "--data", ".");
    assertThat(outcome.errors()).contains("holds scale 1, not 10");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void theGpuBenchmarkStopsAtOnceWithNoCard() throws Exception {
    assumeFalse(Files.exists(Path.of("/dev/nvidiactl")), "this machine has a GPU");
    Outcome outcome = bellows("bench", "gpu", "--scale", "0.01", "--data", "tables");
    assertThat(outcome.errors()).contains("no NVIDIA driver");
    assertThat(directory).isEmptyDirectory();
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void theTotalsCountFailuresAndSayWhyTestsWereSkipped() throws Exception {
    Files.writeString(
        directory.resolve("report.xml"),
        """
        <testsuite>
          <testcase classname="A" name="passes"/>
          <testcase classname="A" name="fails"><failure/></testcase>
          <testcase classname="A" name="throws"><error/></testcase>
          <testcase classname="A" name="assumes"><skipped>
        org.opentest4j.TestAbortedException: Assumption failed: no g++
            at A.assumes</skipped></testcase>
        </testsuite>
        """);
    Outcome outcome = bellows("test-totals", "report.xml");
    assertThat(outcome.output().lines())
        .containsExactly(
            "Skipped 1: no g++",
            "Failed: A.fails",
            "Failed: A.throws",
            "1 passed, 2 failed, 1 skipped");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void theLauncherRefusesAJavaThatSparkCannotUse() throws Exception {
    Path java = Files.createDirectory(directory.resolve("bin")).resolve("java");
    ProcessBuilder launcher = new ProcessBuilder(ROOT.resolve("bellows").toString(), "jar");
    launcher.environment().put("JAVA_HOME", directory.toString());
    assertThat(Outcome.of(launcher).errors()).contains("was not found", "JDK 17");

    Files.writeString(java, "#!/bin/sh\necho 'openjdk version \"25.0.1\"' >&2\n");
    assertThat(java.toFile().setExecutable(true)).isTrue();
    Outcome tooNew = Outcome.of(launcher);
    assertThat(tooNew.errors()).contains("Java 25, which is too new");
    assertThat(tooNew.status()).isEqualTo(1);
  }

  private Outcome bellows(String... arguments) throws IOException, InterruptedException {
    return new Launcher(ROOT, directory, Map.of("LD_LIBRARY_PATH", "")).run(arguments);
  }
}
