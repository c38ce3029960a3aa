package dev.bellows.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.bench.Project;
import dev.bellows.cuda.driver.Libraries;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The card that a child JVM will find, given {@link #environment}. Choosing loads no driver.
 *
 * @param standIn the stand-in's folder, or null for the real card
 */
record HostCard(@Nullable Path standIn) {
  static final String NONE =
      "This host has no NVIDIA driver, and the stand-in is not on LD_LIBRARY_PATH.";

  private static final String LIBRARY_PATH = "LD_LIBRARY_PATH";

  /** The stand-in's library holds the names of its settings, and is far smaller than the limit. */
  private static final String STAND_IN_MARK = "BELLOWS_STAND_IN";

  private static final int SEARCHED_BYTES = 16 << 20;

  /** What this process's environment leads to. */
  static Optional<HostCard> current() throws IOException {
    Optional<Path> driver = Libraries.ofThisProcess().driver().map(Path::of);
    if (driver.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(new HostCard(isStandIn(driver.get()) ? driver.get().getParent() : null));
  }

  static HostCard buildStandIn(Project project) throws IOException, InterruptedException {
    if (project.isKit()) {
      throw new IOException(NONE);
    }
    Process build =
        new ProcessBuilder(project.root().resolve("tools/cuda-stand-in/build").toString())
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    String output = new String(build.getInputStream().readAllBytes(), UTF_8).strip();
    if (build.waitFor() != 0) {
      throw new IOException("The CUDA stand-in could not be built.");
    }
    return new HostCard(Path.of(output.substring(output.lastIndexOf('\n') + 1)));
  }

  boolean isReal() {
    return standIn == null;
  }

  Map<String, String> environment() {
    if (standIn == null) {
      return Map.of();
    }
    String others = System.getenv().getOrDefault(LIBRARY_PATH, "");
    return Map.of(LIBRARY_PATH, standIn + (others.isEmpty() ? "" : File.pathSeparator + others));
  }

  String description() {
    return isReal() ? "the real card" : "the stand-in";
  }

  private static boolean isStandIn(Path driver) throws IOException {
    if (!driver.isAbsolute()) {
      return false;
    }
    try (InputStream library = Files.newInputStream(driver)) {
      return new String(library.readNBytes(SEARCHED_BYTES), ISO_8859_1).contains(STAND_IN_MARK);
    }
  }
}
