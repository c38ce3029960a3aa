package dev.bellows.bench.result;

import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Stock Spark's answers, kept beside the tables so that later runs need not repeat it. */
public record StoredAnswers(TableFolder data) {
  public boolean has(Query query) {
    return Files.exists(file(query));
  }

  public Optional<Answer> read(Query query) throws IOException {
    return has(query)
        ? Optional.of(Json.read(Files.readString(file(query)), Answer.class))
        : Optional.empty();
  }

  public void write(Query query, Answer answer) throws IOException {
    Path file = file(query);
    Path unfinished = file.resolveSibling(ProcessHandle.current().pid() + ".unfinished");
    Files.createDirectories(file.getParent());
    Files.writeString(unfinished, Json.write(answer));
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private Path file(Query query) {
    return data.folder().resolve("answers").resolve(query.name() + ".json");
  }
}
