package dev.bellows.cuda.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Where NVIDIA's libraries are on a Linux host. It only looks at files.
 *
 * @param root under which the system's folders are sought
 */
public record Libraries(Map<String, String> environment, Path root) {
  private static final String DRIVER = "libcuda.so.1";
  private static final List<String> SIGNS_OF_A_DRIVER =
      List.of("dev/nvidiactl", "proc/driver/nvidia", "dev/dxg");
  private static final List<String> PREFIX_VARIABLES =
      List.of("BELLOWS_CUDA_HOME", "CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX", "VIRTUAL_ENV");

  public static Libraries ofThisProcess() {
    return new Libraries(System.getenv(), Path.of("/"));
  }

  /** Looks in these folders, separated by colons, before any other. */
  public Libraries startingWith(String folders) {
    Map<String, String> changed = new HashMap<>(environment);
    changed.merge("LD_LIBRARY_PATH", folders, (usual, first) -> first + ":" + usual);
    return folders.isEmpty() ? this : new Libraries(changed, root);
  }

  /** What to load: a path, or a bare name that the system's loader will resolve. */
  public Optional<String> driver() {
    Optional<Path> onPath =
        paths("LD_LIBRARY_PATH")
            .map(path -> path.resolve(DRIVER))
            .filter(Files::exists)
            .findFirst();
    if (onPath.isPresent()) {
      return onPath.map(Path::toString);
    }
    boolean installed = SIGNS_OF_A_DRIVER.stream().map(root::resolve).anyMatch(Files::exists);
    return installed ? Optional.of(DRIVER) : Optional.empty();
  }

  /** Every NVRTC in sight, with those that the user named first. */
  public List<Path> compilers() {
    return Stream.concat(paths("LD_LIBRARY_PATH"), prefixes().flatMap(Libraries::libraryFolders))
        .flatMap(folder -> children(folder, "libnvrtc\\.so(\\.\\d+)?"))
        .distinct()
        .toList();
  }

  private Stream<Path> prefixes() {
    return Stream.of(
            PREFIX_VARIABLES.stream().flatMap(this::paths),
            paths("PYSPARK_PYTHON").map(python -> python.resolve("../..").normalize()),
            paths("PATH").map(bin -> bin.resolve("..").normalize()),
            paths("HOME").map(home -> home.resolve(".local")),
            children(root.resolve("usr/local"), "cuda.*"),
            Stream.of("opt/cuda", "usr/local", "usr").map(root::resolve))
        .flatMap(Function.identity())
        .distinct();
  }

  private static Stream<Path> libraryFolders(Path prefix) {
    Path lib = prefix.resolve("lib");
    Stream<Path> wheels =
        children(lib, "python3.*")
            .flatMap(python -> children(python, "(site|dist)-packages"))
            .flatMap(packages -> children(packages.resolve("nvidia"), "cuda_nvrtc|cu\\d+"))
            .map(wheel -> wheel.resolve("lib"));
    return Stream.of(Stream.of(prefix.resolve("lib64"), lib), children(lib, ".*-linux-gnu"), wheels)
        .flatMap(Function.identity());
  }

  private Stream<Path> paths(String variable) {
    return Arrays.stream(environment.getOrDefault(variable, "").split(":"))
        .filter(path -> !path.isEmpty())
        .map(path -> Path.of(path).toAbsolutePath());
  }

  /** In descending order of name, so that later versions come first; none if unreadable. */
  static Stream<Path> children(Path folder, String namePattern) {
    try (Stream<Path> all = Files.list(folder)) {
      return all
          .filter(child -> child.getFileName().toString().matches(namePattern))
          .sorted(Comparator.reverseOrder())
          .toList()
          .stream();
    } catch (IOException | UncheckedIOException e) {
      return Stream.empty();
    }
  }
}
