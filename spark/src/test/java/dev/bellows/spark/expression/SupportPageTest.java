package dev.bellows.spark.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.plan.OperatorRules;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.analysis.FunctionRegistry$;
import org.junit.jupiter.api.Test;

/** docs/support.md is made from the rules. {@code -Dbellows.update=true} rewrites its tables. */
class SupportPageTest {
  private static final Path PAGE =
      Path.of(System.getProperty("bellows.root", ".."), "docs/support.md");

  /** Those that users know by another name, or never see. */
  private static final Map<String, List<String>> NAMES =
      Map.of(
          "Invoke",
          List.of("parse_url"),
          "StaticInvoke",
          List.of(),
          "StringInstr",
          List.of("instr"),
          "StringSplitSQL",
          List.of("split_part"),
          "BellowsCall",
          List.of("model.transform"),
          "Cast",
          List.of("cast"));

  @Test
  void pageMatchesTheRules() throws IOException {
    String page = Files.readString(PAGE);
    String expected =
        withTable(withTable(page, "| Operator |", operators()), "| Family |", families());
    if (Boolean.getBoolean("bellows.update")) {
      Files.writeString(PAGE, expected);
    }
    assertThat(Files.readString(PAGE)).isEqualTo(expected);
  }

  private static String withTable(String page, String header, Stream<String> rows) {
    int start = page.indexOf('\n', page.indexOf('\n', page.indexOf(header)) + 1) + 1;
    return page.substring(0, start)
        + rows.collect(Collectors.joining("\n"))
        + page.substring(page.indexOf("\n\n", start - 1));
  }

  private static Stream<String> operators() {
    return OperatorRules.ALL.stream()
        .map(
            rule ->
                row(
                    rule.type().getSimpleName().replaceFirst("Exec$", ""),
                    rule.onGpu() ? "CPU, GPU" : "CPU",
                    rule.limits()));
  }

  private static Stream<String> families() {
    return Rules.FAMILIES.stream()
        .map(family -> row(family.name(), namesOf(family), family.devices(), family.limits()));
  }

  private static String namesOf(Rules.Family family) {
    Rules rules = new Rules();
    family.registration().accept(rules);
    return rules.types().stream()
        .flatMap(SupportPageTest::namesOf)
        .distinct()
        .sorted(String.CASE_INSENSITIVE_ORDER)
        .map(name -> "`" + name.replace("|", "\\|") + "`")
        .collect(Collectors.joining(", "));
  }

  private static Stream<String> namesOf(Class<?> type) {
    List<String> registered =
        scala.jdk.javaapi.CollectionConverters.asJava(FunctionRegistry$.MODULE$.expressions())
            .entrySet()
            .stream()
            .filter(function -> function.getValue()._1().getClassName().equals(type.getName()))
            .map(Map.Entry::getKey)
            .toList();
    return NAMES
        .getOrDefault(
            type.getSimpleName(), registered.isEmpty() ? List.of(type.getSimpleName()) : registered)
        .stream();
  }

  private static String row(String... cells) {
    return "| " + String.join(" | ", cells) + " |";
  }
}
