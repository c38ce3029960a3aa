package dev.bellows.kernel.regex;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.column.ColumnBuilder;
import dev.bellows.kernel.column.Slices;
import dev.bellows.kernel.column.Type;
import dev.bellows.kernel.text.TextFunction;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Random patterns and texts, against java.util.regex. */
class RegexTest {
  private static final List<String> ATOMS =
      List.of(
          "a", "b", "1", ",", ".", "\\d", "\\w", "\\S", "\\.", "[ab]", "[^a]", "[a-c1]", "[^\\d,]",
          " ", "]", "\\b", "\\p{L}");
  private static final List<String> QUANTIFIERS =
      List.of("", "", "", "*", "+", "?", "*?", "+?", "??", "{2}", "{1,2}", "{2,}", "{0,2}?", "*+");
  private static final List<String> CHARACTERS =
      List.of("a", "a", "b", "B", "c", "1", ",", ".", " ", "é", "😀", "\n", "\r", "\u2028");

  private final Random random = new Random(1);

  @Test
  void replacesAsJavaDoes() {
    int compared = 0;
    for (int i = 0; i < 6000; i++) {
      String pattern = pick(List.of("", "", "", "(?i)", "(?s)")) + alternatives(2);
      Optional<Syntax> syntax = Syntax.of(pattern);
      for (int text = 0; text < 12 && syntax.isPresent(); text++) {
        compared +=
            compare(
                pattern,
                syntax.get(),
                Stream.generate(() -> pick(CHARACTERS))
                    .limit(random.nextInt(9))
                    .collect(Collectors.joining()));
      }
    }
    assertThat(compared).isGreaterThan(20_000);
  }

  /** Returns how many of the functions took the text. */
  private static int compare(String pattern, Syntax syntax, String text) {
    Regex regex = new Regex(syntax);
    int last = syntax.groups();
    Matcher java = Pattern.compile(pattern).matcher(text);
    String group = java.find() ? Objects.requireNonNullElse(java.group(last), "") : "";
    List<byte[]> marks = List.of(new byte[] {'<'}, new byte[] {'|'}, new byte[] {'>'});
    return check(regex.extract(last), text, group, pattern)
        + check(
            regex.replace(marks, new int[] {0, last}),
            text,
            java.replaceAll("<$0|$" + last + ">"),
            pattern);
  }

  private static int check(TextFunction function, String text, String expected, String pattern) {
    byte[] bytes = ("x" + text + "x").getBytes(StandardCharsets.UTF_8);
    ColumnBuilder result = new ColumnBuilder(Type.BYTES);
    if (!function.append(bytes, 1, bytes.length - 1, result)) {
      return 0;
    }
    assertThat(
            new String(
                result.bytes(), 0, Slices.length(result.view().values[0]), StandardCharsets.UTF_8))
        .as("%s on '%s'", pattern, text)
        .isEqualTo(expected);
    return 1;
  }

  private String alternatives(int depth) {
    return sequence(depth) + (random.nextInt(4) == 0 ? "|" + sequence(depth) : "");
  }

  private String sequence(int depth) {
    StringBuilder parts = new StringBuilder();
    for (int count = random.nextInt(4); count > 0; count--) {
      parts.append(
          switch (random.nextInt(depth > 0 ? 10 : 8)) {
            case 0 -> pick(List.of("^", "$"));
            case 8, 9 ->
                pick(List.of("(", "(", "(?:"))
                    + alternatives(depth - 1)
                    + pick(List.of(")", ")", ")?", ")*"));
            default -> pick(ATOMS) + pick(QUANTIFIERS);
          });
    }
    return parts.toString();
  }

  private String pick(List<String> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
