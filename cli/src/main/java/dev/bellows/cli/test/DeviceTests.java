package dev.bellows.cli.test;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bellows.bench.Programs;
import dev.bellows.bench.Project;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * Runs the tests tagged {@code gpu} against the plugin's jar, in one JVM for each module.
 *
 * @param environment variables that those JVMs get besides this one's
 */
public record DeviceTests(
    Project project,
    Map<String, String> environment,
    Pattern classes,
    boolean includesLong,
    @Nullable Sanitizer sanitizer) {
  public static final List<String> MODULES = List.of("cuda", "engine", "parquet", "spark");

  private static final int LEAST_CORES_FOR_PARALLEL = 8;
  private static final long HEAP_MEBIBYTES = 3072;

  public Path logFolder() {
    return project.logFolder().resolve(sanitizer == null ? "gpu-tests" : "gpu-sanitizer");
  }

  public Tally run(List<String> modules) throws IOException, InterruptedException {
    FileUtils.deleteDirectory(logFolder().toFile());
    Files.createDirectories(logFolder());
    boolean parallel = Runtime.getRuntime().availableProcessors() >= LEAST_CORES_FOR_PARALLEL;
    ExecutorService threads = Executors.newFixedThreadPool(parallel ? modules.size() : 1);
    Tally tally = new Tally();
    try {
      for (Future<Integer> status :
          modules.stream().map(module -> threads.submit(() -> runModule(module, tally))).toList()) {
        status.get();
      }
    } catch (ExecutionException e) {
      throw new IOException("The device tests could not be run.", e.getCause());
    } finally {
      threads.shutdownNow();
    }
    return tally;
  }

  private int runModule(String module, Tally tally) throws IOException, InterruptedException {
    Process process = Programs.start(command(module).redirectErrorStream(true));
    boolean ended = relay(process.inputReader(UTF_8), module, tally);
    int status = process.waitFor();
    if (sanitizer != null && status == Sanitizer.ERROR_STATUS) {
      tally.fail(module + ": compute-sanitizer found errors; see its log in " + logFolder());
    } else if (status != 0 || !ended) {
      tally.fail(
          "%s: its JVM ended%s with status %d; see %s"
              .formatted(module, ended ? "" : " early", status, logFolder()));
    }
    return status;
  }

  /** Logs every line, counts the verdicts and shows the rest. True if the last verdict came. */
  private boolean relay(BufferedReader output, String module, Tally tally) throws IOException {
    boolean ended = false;
    try (PrintStream log = new PrintStream(logFolder().resolve(module + ".log").toFile(), UTF_8)) {
      for (String line = output.readLine(); line != null; line = output.readLine()) {
        log.println(line);
        if (line.contains(Verdict.PREFIX)) {
          Verdict verdict = Verdict.parse(line);
          verdict.addTo(tally);
          ended |= verdict.kind() == Verdict.Kind.END;
        } else if (!line.contains("Using incubator modules") && !line.contains("at org.junit.")) {
          System.out.println("[" + module + "] " + line);
        }
      }
    }
    return ended;
  }

  private ProcessBuilder command(String module) {
    List<String> command = new ArrayList<>();
    List<String> options =
        new ArrayList<>(List.of("-ea", "-Dfile.encoding=UTF-8", "-Dstdout.encoding=UTF-8"));
    if (sanitizer != null) {
      command.addAll(sanitizer.commandPrefix(logFolder(), module));
      options.add("-Dbellows.gpu.exactBuffers=true");
    }
    command.addAll(Programs.java(HEAP_MEBIBYTES, options, classPath(module), TestWorker.class));
    command.add(project.testClasses(module).toString());
    command.add(
        "gpu" + (includesLong ? "" : " & !long") + (sanitizer == null ? "" : " & !noSanitizer"));
    command.add(classes.pattern());
    // Whatever a test or a crash leaves behind lands beside the logs.
    ProcessBuilder process = new ProcessBuilder(command).directory(logFolder().toFile());
    process.environment().putAll(environment);
    process.environment().putIfAbsent("SPARK_LOCAL_IP", "127.0.0.1");
    return process;
  }

  /** A module's tests may use those of the others as helpers. */
  private List<Path> classPath(String module) {
    Stream<Path> tests =
        Stream.concat(Stream.of(module), MODULES.stream()).distinct().map(project::testClasses);
    return Stream.concat(tests, project.classPathWithPlugin().stream()).toList();
  }
}
