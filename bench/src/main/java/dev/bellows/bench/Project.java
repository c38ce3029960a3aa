package dev.bellows.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * The checkout or the unpacked kit that this JVM was started from. A kit is never written to: its
 * data and logs go under the working directory.
 */
public record Project(Path root) {
  /** The launcher and the test runner both set {@code bellows.root}. */
  public static Project current() {
    return new Project(
        Path.of(System.getProperty("bellows.root", "")).toAbsolutePath().normalize());
  }

  public boolean isKit() {
    return Files.exists(root.resolve("lib/bellows.jar"));
  }

  public Path pluginJar() {
    return root.resolve(isKit() ? "lib/bellows.jar" : "plugin/target/bellows.jar");
  }

  public Path testClasses(String module) {
    return root.resolve(isKit() ? "lib/tests/" + module : module + "/target/test-classes");
  }

  public Path dataFolder() {
    return isKit() ? Path.of("data").toAbsolutePath() : root.resolve("data");
  }

  public Path logFolder() {
    return isKit() ? Path.of("logs").toAbsolutePath() : root.resolve("cli/target/logs");
  }

  public List<Path> classPathWithPlugin() {
    return Stream.concat(stockClassPath().stream(), Stream.of(pluginJar())).toList();
  }

  public List<Path> classPathWith(String peer) throws IOException, InterruptedException {
    return Stream.concat(stockClassPath().stream(), Stream.of(fetchPeer(peer))).toList();
  }

  /** Spark and the benchmark's own classes, with no accelerator. */
  public List<Path> stockClassPath() {
    return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
        .filter(entry -> !entry.isEmpty())
        .map(entry -> Path.of(entry).toAbsolutePath())
        .filter(entry -> !entry.endsWith(pluginJar().getFileName()))
        .toList();
  }

  /** Has Maven fetch the jar that the execution of this name in {@code bench/pom.xml} names. */
  Path fetchPeer(String name) throws IOException, InterruptedException {
    Path folder = root.resolve("bench/target/peers").resolve(name);
    FileUtils.deleteDirectory(folder.toFile());
    String pom = root.resolve("bench/pom.xml").toString();
    Process maven =
        new ProcessBuilder("mvn", "--quiet", "--batch-mode", "-f", pom, "dependency:copy@" + name)
            .redirectErrorStream(true)
            .start();
    String output = String.join("\n", maven.inputReader().lines().toList());
    if (maven.waitFor() != 0) {
      throw new IOException("Maven could not fetch " + name + ":\n" + output);
    }
    try (Stream<Path> jars = Files.list(folder)) {
      return jars.findFirst().orElseThrow();
    }
  }
}
