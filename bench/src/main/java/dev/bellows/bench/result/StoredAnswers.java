package dev.bellows.bench.result;

import dev.bellows.bench.tpch.TpchData;
import dev.bellows.bench.tpch.TpchQuery;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;

/** Stock Spark's answers, kept beside the tables so that later runs need not repeat it. */
public record StoredAnswers(TpchData data) {
  public boolean has(TpchQuery query) {
    return Files.exists(file(query));
  }

  public Optional<Answer> read(TpchQuery query) throws IOException {
    return has(query)
        ? Optional.of(Json.read(Files.readString(file(query)), Answer.class))
        : Optional.empty();
  }

  public void write(TpchQuery query, Answer answer) throws IOException {
    Path file = file(query);
    Path unfinished = file.resolveSibling(ProcessHandle.current().pid() + ".unfinished");
    Files.createDirectories(file.getParent());
    Files.writeString(unfinished, Json.write(answer));
    Files.move(unfinished, file, StandardCopyOption.ATOMIC_MOVE);
  }

  private Path file(TpchQuery query) {
    return data.folder().resolve("answers").resolve(query.name() + ".json");
  }
}
