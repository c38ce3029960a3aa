package dev.bellows.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardOpenOption.APPEND;

import dev.bellows.bench.result.Json;
import dev.bellows.bench.result.QueryRun;
import dev.bellows.bench.worker.Job;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** An engine's running JVM. It ends when closed, or with the JVM that started it. */
final class EngineProcess implements AutoCloseable {
  private final Process process;
  private final BufferedReader output;
  private final Path log;

  EngineProcess(ProcessBuilder command, Path log) throws IOException {
    this.log = log;
    Files.writeString(log, "");
    process = Programs.start(command.redirectError(ProcessBuilder.Redirect.appendTo(log.toFile())));
    output = process.inputReader(UTF_8);
  }

  /** Waits for the next query to finish. Empty once the JVM has ended. */
  Optional<QueryRun> next() throws IOException {
    for (String line = output.readLine(); line != null; line = output.readLine()) {
      if (line.startsWith(Job.REPORT_PREFIX)) {
        return Optional.of(Json.read(line.substring(Job.REPORT_PREFIX.length()), QueryRun.class));
      }
      Files.writeString(log, line + "\n", APPEND);
    }
    return Optional.empty();
  }

  /** Waits for the JVM to end, and says why if it failed. */
  Optional<String> failure() throws IOException, InterruptedException {
    int status = process.waitFor();
    if (status == 0) {
      return Optional.empty();
    }
    String reason =
        new String(Files.readAllBytes(log), UTF_8)
            .lines()
            .filter(
                line -> line.startsWith("Exception in thread \"main\"") || line.startsWith("Error"))
            .findFirst()
            .map(line -> ": " + line)
            .orElse("");
    return Optional.of("its JVM ended with status " + status + reason);
  }

  @Override
  public void close() {
    Programs.stop(process);
  }
}
