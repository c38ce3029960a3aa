package dev.bellows.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.bellows.bench.Project;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code test --gpu} in a kit of sample tests, with a mock driver that nothing loads. */
class DeviceTestsTest {
  private static final String STAND_IN = "BELLOWS_STAND_IN_MEMORY";
  private static final String REAL_DRIVER = "NVIDIA";

  /** Logs its options where it is told to, then runs the JVM. */
  private static final String SANITIZER =
      """
      options=
      while [ "${1#--}" != "$1" ]; do
        case $1 in
          --log-file=*) log=$(echo "${1#*=}" | sed "s/%p/$$/") ;;
          --error-exitcode=*) error=${1#*=} ;;
        esac
        options="$options $1"
        shift
      done
      echo "$options" >"$log"
      "$@" || exit
      """;

  @TempDir Path kit;
  @TempDir Path directory;

  static class Mixed {
    @Test
    @Tag("gpu")
    void findsThePlugin() throws ClassNotFoundException {
      assertThat(Class.forName("dev.bellows.cuda.Gpus")).isPublic();
    }

    @Test
    @Tag("gpu")
    void isSkipped() {
      abort("no second card");
    }

    @Test
    @Tag("gpu")
    @Tag("noSanitizer")
    void fails() {
      throw new AssertionError("a wrong sum");
    }

    @Test
    void isNotADeviceTest() {
      throw new AssertionError("not tagged");
    }
  }

  @Tag("gpu")
  static class Exact {
    @Test
    void hasExactBuffers() {
      assertThat(Boolean.getBoolean("bellows.gpu.exactBuffers")).isTrue();
    }
  }

  @Tag("gpu")
  static class Exiting {
    @Test
    void exits() {
      System.exit(0);
    }
  }

  @BeforeEach
  void layOutTheKit() throws IOException {
    Path lib = Files.createDirectories(kit.resolve("lib"));
    Files.createSymbolicLink(lib.resolve("bellows.jar"), Project.current().pluginJar());
    addTests("cuda", Mixed.class);
    addTests("engine", Exact.class);
    addTests("parquet", Exiting.class);
  }

  @Test
  void aFailureIsShownAndCounted() throws Exception {
    Outcome outcome = test(STAND_IN, "--modules=cuda");
    assertThat(outcome.output())
        .startsWith("Running the device tests on the stand-in")
        .contains("a wrong sum", "Skipped 1: no second card", "Mixed.fails()")
        .endsWith("1 passed, 1 failed, 1 skipped on the stand-in\n");
    assertThat(directory.resolve("logs/gpu-tests/cuda.log")).content().contains("a wrong sum");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void aJvmThatExitsEarlyIsAFailure() throws Exception {
    assertThat(test(STAND_IN, "--modules=parquet").output())
        .contains("Failed: parquet: its JVM ended early");
  }

  @Test
  void noTestAtAllIsAFailure() throws Exception {
    Outcome outcome = test(REAL_DRIVER, "--classes=Absent");
    assertThat(outcome.output())
        .endsWith("No test ran.\n0 passed, 0 failed, 0 skipped on the real card\n");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void eachJvmRunsUnderTheSanitizerWithItsOwnLog() throws Exception {
    MockProgram.write(kit.resolve("compute-sanitizer"), SANITIZER);
    Outcome outcome = test(REAL_DRIVER, "--sanitizer", "--modules=cuda,engine");
    assertThat(outcome.output())
        .endsWith("2 passed, 0 failed, 1 skipped on the real card, under compute-sanitizer\n");
    assertThat(outcome.status()).isZero();
    Path logs = directory.resolve("logs/gpu-sanitizer");
    assertThat(logs.toFile().listFiles((folder, name) -> name.matches(".*-sanitizer-\\d+.log")))
        .hasSize(2)
        .allSatisfy(log -> assertThat(log).content().contains("memcheck", "api-errors=no"));
  }

  @Test
  void theSanitizersErrorsFailTestsThatPass() throws Exception {
    MockProgram.write(kit.resolve("compute-sanitizer"), SANITIZER + "exit $error");
    Outcome outcome = test(REAL_DRIVER, "--sanitizer", "--modules=engine");
    assertThat(outcome.output()).contains("Failed: engine: compute-sanitizer found errors");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void theSanitizerNeedsARealCard() throws Exception {
    Outcome outcome = test(STAND_IN, "--sanitizer");
    assertThat(outcome.errors()).contains("--sanitizer needs a real card");
    assertThat(outcome.status()).isEqualTo(1);
  }

  @Test
  void aKitCannotBuildTheStandIn() throws Exception {
    assumeFalse(Files.exists(Path.of("/dev/nvidiactl")), "this machine has a GPU");
    Outcome outcome =
        new Launcher(kit, directory, Map.of("LD_LIBRARY_PATH", "")).run("test", "--gpu");
    assertThat(outcome.errors()).contains("no NVIDIA driver");
    assertThat(outcome.status()).isEqualTo(1);
  }

  private void addTests(String module, Class<?> tests) throws IOException {
    String name = tests.getName().replace('.', '/') + ".class";
    Path copy = new Project(kit).testClasses(module).resolve(name);
    Files.createDirectories(copy.getParent());
    try (InputStream original = tests.getResourceAsStream("/" + name)) {
      Files.copy(original, copy);
    }
  }

  private Outcome test(String driver, String... options) throws IOException, InterruptedException {
    Files.writeString(kit.resolve("libcuda.so.1"), driver);
    Map<String, String> environment =
        Map.of("LD_LIBRARY_PATH", kit.toString(), "PATH", kit + ":" + System.getenv("PATH"));
    return new Launcher(kit, directory, environment)
        .run(("test --gpu " + String.join(" ", options)).split(" "));
  }
}
