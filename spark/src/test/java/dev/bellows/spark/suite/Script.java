package dev.bellows.spark.suite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One of the scripts of Spark's own SQL tests, with those that it imports. */
record Script(String name, List<String> statements, Map<String, String> settings) {
  static final Path FOLDER = Path.of("target/spark-tests/sql-tests/inputs");

  private static final Pattern BLOCK =
      Pattern.compile("(?s)--QUERY-DELIMITER-START(.*?)--QUERY-DELIMITER-END");
  private static final Pattern SETTING = Pattern.compile("(spark\\.[\\w.]+)=([^,]*)");

  static List<Script> all() throws IOException {
    try (Stream<Path> files = Files.walk(FOLDER)) {
      return files
          .filter(file -> file.toString().endsWith(".sql"))
          .sorted()
          .map(file -> read(FOLDER.relativize(file).toString()))
          .toList();
    }
  }

  private static Script read(String name) {
    List<String> statements = new ArrayList<>();
    Map<String, String> settings = new HashMap<>();
    String text = load(name);
    for (String line : text.lines().toList()) {
      if (line.startsWith("--IMPORT ")) {
        statements.addAll(read(line.substring("--IMPORT ".length()).strip()).statements);
      } else if (line.startsWith("--SET ")) {
        SETTING
            .matcher(line)
            .results()
            .forEach(found -> settings.put(found.group(1), found.group(2).strip()));
      }
    }
    settings.putIfAbsent("spark.sql.ansi.enabled", String.valueOf(!name.contains("nonansi")));
    String escaped =
        BLOCK
            .matcher(text)
            .replaceAll(
                block ->
                    Matcher.quoteReplacement(
                        block.group(1).strip().replaceFirst(";$", "").replace(";", "\\;") + ";"));
    String code =
        escaped
            .lines()
            .filter(line -> !line.strip().startsWith("--"))
            .collect(Collectors.joining("\n"));
    Stream.of(code.split("(?<!\\\\);"))
        .map(part -> part.replace("\\;", ";").strip())
        .filter(part -> !part.isEmpty())
        .forEach(statements::add);
    return new Script(name, statements, settings);
  }

  private static String load(String name) {
    try {
      return Files.readString(FOLDER.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
