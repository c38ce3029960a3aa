package dev.bellows.cli.test;

import dev.bellows.bench.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** NVIDIA's compute-sanitizer, as a check of memory accesses. */
public record Sanitizer(Path program) {
  /** The exit status when the JVM succeeded and the sanitizer found errors. */
  static final int ERROR_STATUS = 86;

  private static final String NAME = "compute-sanitizer";
  private static final String SECONDS_TO_FIRST_CALL = "600";

  public static Sanitizer find() throws IOException {
    Stream<Path> inToolkits =
        toolkits().flatMap(toolkit -> Stream.of(toolkit.resolve("bin"), toolkit.resolve(NAME)));
    return Programs.find(NAME, Stream.concat(Programs.folders("PATH"), inToolkits))
        .map(Sanitizer::new)
        .orElseThrow(
            () ->
                new IOException(
                    NAME + " was not found. Install the CUDA toolkit, and name it in CUDA_HOME."));
  }

  /**
   * Tests provoke API errors, such as out-of-memory, and a module's tests may never reach the card.
   */
  List<String> commandPrefix(Path logFolder, String module) {
    return List.of(
        program.toString(),
        "--tool=memcheck",
        "--error-exitcode=" + ERROR_STATUS,
        "--report-api-errors=no",
        "--require-cuda-init=no",
        "--target-processes=application-only",
        "--launch-timeout=" + SECONDS_TO_FIRST_CALL,
        "--log-file=" + logFolder.resolve(module + "-sanitizer-%p.log"));
  }

  private static Stream<Path> toolkits() throws IOException {
    Stream<Path> named =
        Stream.of("BELLOWS_CUDA_HOME", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX")
            .flatMap(Programs::folders);
    Stream<Path> usual = Stream.of("/usr/local/cuda", "/opt/cuda").map(Path::of);
    return Stream.concat(Stream.concat(named, usual), versionedToolkits().stream());
  }

  private static List<Path> versionedToolkits() throws IOException {
    Path local = Path.of("/usr/local");
    try (Stream<Path> folders = Files.isDirectory(local) ? Files.list(local) : Stream.empty()) {
      return folders
          .filter(folder -> folder.getFileName().toString().startsWith("cuda-"))
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }
}
