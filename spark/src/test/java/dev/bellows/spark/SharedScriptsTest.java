package dev.bellows.spark;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.classic.SparkSession;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/** Runs the scripts kept beside the repository, each made from another accelerator's fault. */
@UsesSharedSpark
class SharedScriptsTest {
  private static final Path SCRIPTS =
      Path.of(System.getProperty("bellows.root", ".."), "../shared/cases/sql");

  @TestFactory
  Stream<DynamicTest> givesSparksResult() {
    assumeTrue(Files.isDirectory(SCRIPTS), "There are no scripts at " + SCRIPTS);
    return Arrays.stream(SCRIPTS.toFile().listFiles())
        .sorted()
        .map(script -> dynamicTest(script.getName(), () -> check(script.toPath())));
  }

  private static void check(Path script) throws IOException {
    SparkSession session = SharedSpark.get().newSession();
    session.sql("CREATE DATABASE script");
    try {
      session.sql("USE script");
      for (String statement : statementsOf(script)) {
        if (statement.matches("(?is)(SELECT|WITH)\\b.*")) {
          compare(session, statement, script.toString().endsWith("_error.sql"));
        } else {
          session.sql(statement);
        }
      }
    } finally {
      session.sql("DROP DATABASE script CASCADE");
    }
  }

  private static void compare(SparkSession session, String query, boolean fails) {
    session.conf().set(Settings.ENABLED, false);
    Outcome stock = Outcome.of(() -> session.sql(query), Map.of());
    session.conf().set(Settings.ENABLED, true);
    Outcome ours = Outcome.of(() -> session.sql(query), Map.of());
    if (fails) {
      ours.assertSameError(stock, "");
    } else {
      ours.assertSameRows(stock, query.matches("(?is).*ORDER BY [^()]*"));
    }
    assertThat(ours.plan().toString()).containsAnyOf("BellowsScan", "EmptyRelation");
  }

  private static List<String> statementsOf(Path script) throws IOException {
    String text =
        Files.readAllLines(script).stream()
            .filter(line -> !line.startsWith("--"))
            .collect(joining("\n"));
    return Stream.of(text.split("(?m);$"))
        .map(String::strip)
        .filter(part -> !part.isEmpty())
        .toList();
  }
}
