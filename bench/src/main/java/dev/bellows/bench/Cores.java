package dev.bellows.bench;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * The cores that an engine's JVM may run on. Spark's thread count alone would leave the others to
 * its compilers and its collector.
 *
 * @param commandPrefix confines the command that follows it; empty if nothing does
 */
public record Cores(List<String> commandPrefix, String description) {
  public static Cores all() {
    return unconfined("");
  }

  public static Cores atMost(int count) throws IOException {
    if (Runtime.getRuntime().availableProcessors() <= count) {
      return all();
    }
    Optional<Path> taskset = Programs.find("taskset", Programs.folders("PATH"));
    if (taskset.isEmpty()) {
      return unconfined(", as there is no taskset");
    }
    String list = choose(count, Path.of("/")).stream().map(String::valueOf).collect(joining(","));
    return new Cores(
        List.of(taskset.get().toString(), "-c", list),
        "Each JVM was confined by taskset to processors " + list);
  }

  /** Of the processors that this process may use, those on separate cores come first. */
  static List<Integer> choose(int count, Path root) throws IOException {
    List<Integer> separate = new ArrayList<>();
    List<Integer> sharing = new ArrayList<>();
    for (int processor : allowed(root)) {
      boolean shares = siblings(processor, root).stream().anyMatch(separate::contains);
      (shares ? sharing : separate).add(processor);
    }
    separate.addAll(sharing);
    return separate.stream().limit(count).toList();
  }

  private static Cores unconfined(String reason) {
    int processors = Runtime.getRuntime().availableProcessors();
    return new Cores(
        List.of(), "No JVM was confined" + reason + ": each had all " + processors + " processors");
  }

  private static List<Integer> allowed(Path root) throws IOException {
    String field = "Cpus_allowed_list:";
    return Files.readAllLines(root.resolve("proc/self/status")).stream()
        .filter(line -> line.startsWith(field))
        .map(line -> parse(line.substring(field.length())))
        .findFirst()
        .orElse(IntStream.range(0, Runtime.getRuntime().availableProcessors()).boxed().toList());
  }

  private static List<Integer> siblings(int processor, Path root) throws IOException {
    Path file =
        root.resolve("sys/devices/system/cpu/cpu" + processor + "/topology/thread_siblings_list");
    return Files.exists(file) ? parse(Files.readString(file)) : List.of();
  }

  /** Linux writes a list of processors as {@code 0-3,8}. */
  private static List<Integer> parse(String list) {
    return Arrays.stream(list.strip().split(","))
        .map(range -> Arrays.stream(range.split("-")).mapToInt(Integer::parseInt).toArray())
        .flatMap(ends -> IntStream.rangeClosed(ends[0], ends[ends.length - 1]).boxed())
        .toList();
  }
}
