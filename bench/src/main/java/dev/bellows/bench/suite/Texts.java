package dev.bellows.bench.suite;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;

/** SQL among the resources. */
final class Texts {
  private Texts() {}

  static String read(String name) {
    try (InputStream text = Texts.class.getResourceAsStream("/" + name + ".sql")) {
      return new String(
          Objects.requireNonNull(text, "the queries are not built").readAllBytes(),
          StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Each starts with a comment that names it. */
  static Map<String, String> paragraphs(String name) {
    Map<String, String> paragraphs = new LinkedHashMap<>();
    for (String paragraph : read(name).strip().split("\\R\\R(?=-- )", -1)) {
      String[] titleAndBody = paragraph.split("\\R", 2);
      paragraphs.put(titleAndBody[0].substring("-- ".length()), titleAndBody[1]);
    }
    return paragraphs;
  }
}
