package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellows.bench.Project;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the Python package's own tests, in the PySpark that BELLOWS_PYSPARK_HOME names. */
@Tag("long")
class PythonPackageTest {
  /** Each starts a Spark with other settings. */
  @ParameterizedTest
  @ValueSource(
      strings = {
        "test_package.py",
        "test_connect.py",
        "test_table_formats.py",
        "test_standalone.py"
      })
  void passesItsTests(String file, @TempDir Path folder) throws Exception {
    String home = System.getenv("BELLOWS_PYSPARK_HOME");
    assumeTrue(home != null, "BELLOWS_PYSPARK_HOME does not name an environment with PySpark 4.1");
    Path sources = Project.current().root().resolve("python");
    String python = home + "/bin/python";
    ProcessBuilder tests =
        new ProcessBuilder(
                python,
                "-B",
                "-m",
                "unittest",
                "discover",
                "-s",
                sources.resolve("tests").toString(),
                "-p",
                file)
            .directory(folder.toFile());
    tests.environment().remove("SPARK_HOME");
    tests
        .environment()
        .putAll(
            Map.of(
                "PYSPARK_PYTHON",
                python,
                "PYTHONPATH",
                sources.toString(),
                "BELLOWS_JAR",
                Project.current().pluginJar().toString()));
    assertThat(Outcome.of(tests).errors()).containsPattern("Ran [1-9]\\d* tests in .*\\s+OK");
  }
}
