package dev.bellows.cuda;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.bellows.cuda.driver.Nvrtc;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** The programs that tests need. Asking for a missing one skips the test, or fails it in CI. */
public final class Tools {
  public static final Path STAND_IN =
      Path.of("../tools/cuda-stand-in").toAbsolutePath().normalize();

  private static final Set<String> REPORTED = ConcurrentHashMap.newKeySet();

  private Tools() {}

  public static void requireCompiler() {
    require(
        "Linux".equals(System.getProperty("os.name"))
            && Arrays.stream(System.getenv().getOrDefault("PATH", "").split(":"))
                .anyMatch(folder -> Files.isExecutable(Path.of(folder, "g++"))),
        "the CUDA stand-in needs Linux, with g++ on PATH");
  }

  public static Nvrtc realNvrtc() {
    return Nvrtc.load(inCudaHome("libnvrtc.so"));
  }

  /** A file of the real CUDA installation. */
  public static Path inCudaHome(String name) {
    String home = System.getenv().getOrDefault("BELLOWS_CUDA_HOME", "");
    List<Path> found =
        Stream.of(
                "lib",
                "lib64",
                "include",
                "targets/x86_64-linux/include",
                "targets/sbsa-linux/include")
            .map(folder -> Path.of(home, folder, name))
            .filter(path -> !home.isEmpty() && Files.exists(path))
            .toList();
    require(
        !found.isEmpty(),
        "BELLOWS_CUDA_HOME names no prefix with " + name + "; tools/install-nvrtc makes one");
    return found.get(0);
  }

  /** Returns the output of a command, which must succeed. */
  public static String run(ProcessBuilder command) {
    try {
      Process process = command.redirectErrorStream(true).start();
      String output = new String(process.getInputStream().readAllBytes(), UTF_8);
      assertThat(process.onExit().join().exitValue()).as(output).isZero();
      return output.strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void require(boolean present, String need) {
    if (Boolean.parseBoolean(System.getenv("BELLOWS_REQUIRE_ALL_TESTS"))) {
      assertThat(present).as(need).isTrue();
    }
    if (!present && REPORTED.add(need)) {
      System.err.println("Skipping some GPU tests: " + need);
    }
    assumeTrue(present, need);
  }
}
