package dev.bellows.cli.pack;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;

import dev.bellows.bench.Programs;
import dev.bellows.bench.Project;
import dev.bellows.cli.test.DeviceTests;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * A folder that runs Bellows with nothing installed: the launcher, Java in {@code jre}, trimmed
 * libraries in {@code jars}, and our own code, unchanged, in {@code lib}.
 */
public record Kit(Project project, Path folder) {
  /** Those that Spark needs, and the tools for a profile and a thread dump. */
  private static final String JAVA_MODULES =
      "java.compiler,java.desktop,java.instrument,java.naming,java.security.jgss,java.sql,"
          + "jdk.incubator.vector,jdk.management,jdk.net,jdk.security.auth,jdk.unsupported,"
          + "jdk.zipfs,jdk.jcmd,jdk.jfr";

  /** How far from a loaded class another may be, and still be kept. */
  private static final int REFERENCES = 2;

  /** Class files have no alignment, which pb=0 tells it. */
  private static final String COMPRESSOR = "xz --threads=2 --lzma2=preset=9,pb=0";

  public void assemble(Set<String> loadedClasses) throws IOException, InterruptedException {
    System.err.println("Assembling " + folder);
    Set<String> used = new HashSet<>(loadedClasses);
    copyLauncher();
    used.addAll(copyOwnCode());
    copyLibraries(used);
    run(
        Programs.ofJdk("jlink").toString(),
        "--add-modules=" + JAVA_MODULES,
        "--strip-debug",
        "--no-header-files",
        "--no-man-pages",
        "--output=" + folder.resolve("jre"));
  }

  /** Links become files, as a distribution's Java has some that lead out of its folder. */
  public void compress(Path archive) throws IOException, InterruptedException {
    System.err.println("Compressing it");
    run(
        "tar",
        "--create",
        "--file=" + archive,
        "--use-compress-program=" + COMPRESSOR,
        "--sort=name",
        "--dereference",
        "--owner=0",
        "--group=0",
        "--directory=" + folder,
        ".");
  }

  private void copyLauncher() throws IOException {
    Files.createDirectories(folder);
    for (String file : List.of("cli/src/main/kit/bellows", "cli/target/java.options", "LICENSE")) {
      Path source = project.root().resolve(file);
      Files.copy(source, folder.resolve(source.getFileName()), COPY_ATTRIBUTES);
    }
  }

  /** Returns the classes that our code names, whether or not it was rehearsed. */
  private Set<String> copyOwnCode() throws IOException {
    Path lib = Files.createDirectories(folder.resolve("lib"));
    Set<String> named = new HashSet<>();
    for (Path jar : project.classPathWithPlugin().stream().filter(Kit::isOurs).toList()) {
      Files.copy(jar, lib.resolve(jar.getFileName().toString().replaceFirst("-\\d.*", ".jar")));
      try (FileSystem contents = FileSystems.newFileSystem(jar)) {
        named.addAll(namedIn(contents.getPath("/")));
      }
    }
    for (String module : DeviceTests.MODULES) {
      Path tests = project.testClasses(module);
      FileUtils.copyDirectory(tests.toFile(), lib.resolve("tests").resolve(module).toFile());
      named.addAll(namedIn(tests));
    }
    return named;
  }

  private void copyLibraries(Set<String> usedClasses) throws IOException {
    List<Path> libraries = project.stockClassPath().stream().filter(jar -> !isOurs(jar)).toList();
    JarTrimmer trimmer = new JarTrimmer(libraries, usedClasses, REFERENCES);
    Path jars = Files.createDirectories(folder.resolve("jars"));
    for (Path library : libraries) {
      trimmer.copy(library, jars.resolve(library.getFileName()));
    }
  }

  private static Set<String> namedIn(Path classes) throws IOException {
    Set<String> names = new HashSet<>();
    try (Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(path -> path.toString().endsWith(".class")).toList()) {
        names.addAll(JarTrimmer.namesIn(Files.readAllBytes(file)));
      }
    }
    return names;
  }

  private static boolean isOurs(Path jar) {
    return jar.getFileName().toString().startsWith("bellows");
  }

  private static void run(String... command) throws IOException, InterruptedException {
    int status = Programs.run(new ProcessBuilder(command).inheritIO());
    if (status != 0) {
      throw new IOException(command[0] + " ended with status " + status + ".");
    }
  }
}
