package dev.bellows.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a finished process printed, and its exit status. */
record Outcome(int status, String output, String errors) {
  static Outcome of(String... command) throws IOException, InterruptedException {
    return of(new ProcessBuilder(command));
  }

  static Outcome of(ProcessBuilder command) throws IOException, InterruptedException {
    Path output = Files.createTempFile("output", ".txt");
    Path errors = Files.createTempFile("errors", ".txt");
    try {
      command.redirectOutput(output.toFile()).redirectError(errors.toFile());
      int status = command.start().waitFor();
      return new Outcome(status, Files.readString(output), Files.readString(errors));
    } finally {
      Files.delete(output);
      Files.delete(errors);
    }
  }
}
