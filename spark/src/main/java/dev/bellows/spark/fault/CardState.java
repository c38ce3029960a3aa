package dev.bellows.spark.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Asks a program about the card. On a failed card, nvidia-smi may itself hang. */
final class CardState {
  static final Duration PATIENCE = Duration.ofSeconds(20);

  private CardState() {}

  /** What it printed within the limit, or why there is nothing. */
  static String query(List<String> command, Duration limit) {
    try {
      Path output = Files.createTempFile("bellows-card", ".txt");
      try {
        Process process =
            new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        boolean ended =
            process
                .onExit()
                .completeOnTimeout(process, limit.toNanos(), TimeUnit.NANOSECONDS)
                .thenApply(one -> !one.isAlive())
                .join();
        process.destroyForcibly();
        return new String(Files.readAllBytes(output), UTF_8)
            + (ended ? "" : "(it did not finish in time)");
      } finally {
        Files.delete(output);
      }
    } catch (IOException e) {
      return "nothing: " + e.getMessage();
    }
  }
}
