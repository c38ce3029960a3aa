package dev.bellows.bench;

import static java.util.stream.Collectors.joining;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/** Finds other programs, and starts them. */
public final class Programs {
  private Programs() {}

  /** The command for a JVM like this one, which can run Spark. The caller may add arguments. */
  public static List<String> java(
      long heapMebibytes, List<String> options, List<Path> classPath, Class<?> main) {
    return java(heapMebibytes, options, classPath, main.getName());
  }

  /** For a class that this JVM cannot load. */
  public static List<String> java(
      long heapMebibytes, List<String> options, List<Path> classPath, String main) {
    List<String> command = new ArrayList<>();
    command.add(ofJdk("java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    command.add("-Xmx" + heapMebibytes + "m");
    command.addAll(options);
    command.add("-cp");
    command.add(classPath.stream().map(Path::toString).collect(joining(File.pathSeparator)));
    command.add(main);
    return command;
  }

  public static Path ofJdk(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name);
  }

  public static Optional<Path> find(String name, Stream<Path> folders) {
    return folders
        .map(folder -> folder.resolve(name).toAbsolutePath())
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }

  /** The folders that an environment variable such as PATH lists. */
  public static Stream<Path> folders(String variable) {
    return Arrays.stream(System.getenv().getOrDefault(variable, "").split(File.pathSeparator))
        .filter(folder -> !folder.isEmpty())
        .map(Path::of);
  }

  /** Returns the command's exit status. */
  public static int run(ProcessBuilder command) throws IOException, InterruptedException {
    return start(command).waitFor();
  }

  /** The process ends with this JVM, if not before. */
  public static Process start(ProcessBuilder command) throws IOException {
    Process process = command.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> stop(process)));
    return process;
  }

  static void stop(Process process) {
    if (process.isAlive()) {
      process.descendants().forEach(ProcessHandle::destroy);
      process.destroy();
    }
  }
}
