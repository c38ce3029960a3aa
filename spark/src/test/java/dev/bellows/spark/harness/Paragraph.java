package dev.bellows.spark.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lines of a resource, up to a blank one. The first is a title. Further lines of the form {@code --
 * name: argument} are directives, and the rest are the body. A paragraph with no body lends its
 * directives to those after it, up to the next such paragraph.
 *
 * <p>The directive {@code -- for: x = a | b} makes a copy for each value, in place of {@code $x}.
 */
public record Paragraph(String title, List<String> lines) {
  private static final String COMMENT = "-- ";

  public static List<Paragraph> read(String resource) {
    List<Paragraph> paragraphs = new ArrayList<>();
    List<String> lent = List.of();
    for (String text : load(resource).split("\n\n+", -1)) {
      List<String> lines = text.lines().toList();
      List<String> own = lines.subList(1, lines.size());
      if (own.stream().allMatch(line -> line.startsWith(COMMENT))) {
        lent = own;
      } else {
        String title = lines.get(0).substring(COMMENT.length());
        paragraphs.add(new Paragraph(title, Stream.concat(lent.stream(), own.stream()).toList()));
      }
    }
    return paragraphs;
  }

  public String body() {
    return lines.stream().filter(line -> !line.startsWith(COMMENT)).collect(joining("\n"));
  }

  public List<String> arguments(String directive) {
    String prefix = prefixOf(directive);
    return lines.stream()
        .filter(line -> line.startsWith(prefix))
        .map(line -> line.substring(prefix.length()).strip())
        .toList();
  }

  public List<String> words(String directive) {
    return arguments(directive).stream().flatMap(line -> Stream.of(line.split(" +"))).toList();
  }

  public List<Choice> choices(String directive) {
    return arguments(directive).stream().map(Choice::parse).toList();
  }

  public List<Paragraph> expand() {
    List<Paragraph> copies = List.of(this);
    for (Choice choice : choices("for")) {
      copies = copies.stream().flatMap(copy -> copy.substitute(choice)).toList();
    }
    return copies;
  }

  private Stream<Paragraph> substitute(Choice choice) {
    return choice.values().stream()
        .map(
            value ->
                new Paragraph(
                    title + ", " + value,
                    lines.stream().map(line -> line.replace("$" + choice.name(), value)).toList()));
  }

  private static String prefixOf(String directive) {
    return COMMENT + directive + ":";
  }

  private static String load(String resource) {
    try (InputStream stream = Paragraph.class.getResourceAsStream("/" + resource)) {
      return new String(stream.readAllBytes(), UTF_8).replace("\r", "").strip();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Written {@code name = value | value}. */
  public record Choice(String name, List<String> values) {
    /** The common settings, with each combination of the choices. */
    public static List<Map<String, String>> variants(
        Map<String, String> common, List<Choice> choices) {
      if (choices.isEmpty()) {
        return List.of(common);
      }
      List<Map<String, String>> variants = new ArrayList<>();
      for (String value : choices.get(0).values()) {
        Map<String, String> settings = new HashMap<>(common);
        settings.put(choices.get(0).name(), value);
        variants.addAll(variants(settings, choices.subList(1, choices.size())));
      }
      return variants;
    }

    static Choice parse(String text) {
      String[] parts = text.split(" = ", 2);
      return new Choice(parts[0], Arrays.asList(parts[1].split(" \\| ", -1)));
    }
  }
}
