package dev.bellows.engine.offload;

import java.io.IOException;
import java.io.Serializable;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/** The sizes of batch that each model of GPU takes, as lines of {@code model: minimum, maximum}. */
public final class ThresholdFile {
  private static final String ANY_MODEL = "*";
  private static final String SYNTAX = "write 'model: minimum, maximum', as in 'K40m: 100, 64m'";
  private static final Pattern WORD = Pattern.compile("[\\p{L}\\p{N}]+");

  /** A comment, or a character that no editor shows, such as a byte order mark. */
  private static final Pattern IGNORED = Pattern.compile("#.*|\\p{Cf}", Pattern.DOTALL);

  private static final Pattern THOUSANDS = Pattern.compile("\\d,0\\d\\d(?!\\d)");

  private final List<Line> lines;

  /** A minimum in rows and a maximum in bytes, or the reverse, cannot be compared here. */
  public record Line(String model, Threshold minimum, Threshold maximum) implements Serializable {
    public Line {
      if (minimum.inBytes() == maximum.inBytes() && minimum.amount() > maximum.amount()) {
        throw new IllegalArgumentException(
            "the minimum, %s, is above the maximum, %s".formatted(minimum, maximum));
      }
    }

    @Override
    public String toString() {
      return model + ": " + minimum + ", " + maximum;
    }
  }

  private ThresholdFile(List<Line> lines) {
    this.lines = List.copyOf(lines);
  }

  public static String read(Path file) throws IOException {
    try {
      return Files.readString(file);
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8 text; save it as UTF-8", e);
    }
  }

  /** Refuses a wrong line with an {@link IllegalArgumentException} that names it and the cause. */
  public static ThresholdFile parse(String fileName, String text) {
    List<String> texts = text.lines().map(ThresholdFile::content).toList();
    List<Line> lines = new ArrayList<>();
    Map<String, Integer> numbersByModel = new HashMap<>();
    for (int number = 1; number <= texts.size(); number++) {
      if (texts.get(number - 1).isEmpty()) {
        continue;
      }
      try {
        Line line = parseLine(texts.get(number - 1));
        requireNew(line.model(), number, numbersByModel);
        lines.add(line);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            fileName + ", line " + number + ": " + e.getMessage(), e);
      }
    }
    return new ThresholdFile(lines);
  }

  /** The line with the longest model that is whole words of this name; of equals, the first. */
  public Optional<Line> lineFor(String cardName) {
    List<String> cardWords = words(cardName);
    return lines.stream()
        .filter(line -> line.model().equals(ANY_MODEL) || spells(cardWords, key(line.model())))
        .sorted(Comparator.comparingInt(line -> -key(line.model()).length()))
        .findFirst();
  }

  /** Normalizing turns a pasted no-break space into a plain one. */
  private static String content(String line) {
    return IGNORED.matcher(Normalizer.normalize(line, Normalizer.Form.NFKC)).replaceAll("").strip();
  }

  private static Line parseLine(String text) {
    String[] halves = text.split(":", -1);
    if (halves.length != 2) {
      throw new IllegalArgumentException("'" + text + "' needs one colon; " + SYNTAX);
    }
    String[] sizes = halves[1].split(",", -1);
    if (sizes.length != 2 || THOUSANDS.matcher(halves[1]).find()) {
      throw new IllegalArgumentException(
          "'%s' is not two sizes with one comma between them and no thousands separators; %s"
              .formatted(halves[1].strip(), SYNTAX));
    }
    return new Line(model(halves[0].strip()), Threshold.parse(sizes[0]), Threshold.parse(sizes[1]));
  }

  private static String model(String text) {
    boolean isName = text.matches("[\\p{L}\\p{N}][^*,;|]*");
    if (!isName && !text.equals(ANY_MODEL)) {
      throw new IllegalArgumentException(
          "'%s' is not one model's name, or * alone; a comment starts with #".formatted(text));
    }
    return text;
  }

  private static void requireNew(String model, int number, Map<String, Integer> numbersByModel) {
    Integer earlier = numbersByModel.putIfAbsent(key(model), number);
    if (earlier != null) {
      throw new IllegalArgumentException("'" + model + "' is already given on line " + earlier);
    }
  }

  /** Whether some consecutive words, joined, are the key. */
  private static boolean spells(List<String> words, String key) {
    for (int first = 0; first < words.size(); first++) {
      for (int end = first + 1; end <= words.size(); end++) {
        if (String.join("", words.subList(first, end)).equals(key)) {
          return true;
        }
      }
    }
    return false;
  }

  /** A model without its case, spaces and punctuation. That of {@code *} is empty. */
  private static String key(String model) {
    return String.join("", words(model));
  }

  private static List<String> words(String name) {
    return WORD.matcher(name.toLowerCase(Locale.ROOT)).results().map(word -> word.group()).toList();
  }
}
