package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.UsesSharedSpark;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One of a table's two files is damaged. */
@UsesSharedSpark
public class BadFilesTest {
  private static final String SCHEMA = "id long, name string";

  @TempDir Path directory;
  private Path victim;

  enum Damage {
    TRUNCATED,
    TOO_SHORT,
    FOOTER,
    PAGE_HEADER,
    PAGE_BODY,
    CHECKSUM;

    byte[] apply(byte[] file) {
      return switch (this) {
        case TRUNCATED -> Arrays.copyOf(file, file.length / 2);
        case TOO_SHORT -> Arrays.copyOf(file, 3);
        case FOOTER -> overwrite(file, file.length - 600, 592);
        case PAGE_HEADER -> overwrite(file, 4, 16);
        case PAGE_BODY, CHECKSUM -> overwrite(file, 2000, 500);
      };
    }

    private static byte[] overwrite(byte[] file, int from, int count) {
      Arrays.fill(file, from, from + count, (byte) 0xFF);
      return file;
    }
  }

  @BeforeEach
  void writeTable() throws IOException {
    SharedSpark.get()
        .sql("SELECT id, 'name' || id AS name FROM range(0, 6000, 1, 2)")
        .write()
        .mode("append")
        .parquet(directory.toString());
    try (Stream<Path> files = Files.list(directory)) {
      victim = files.filter(file -> file.toString().endsWith(".parquet")).findAny().orElseThrow();
    }
  }

  @ParameterizedTest
  @EnumSource
  void damageGivesSparksErrorOrIsIgnoredOnRequest(Damage damage) throws IOException {
    Files.write(victim, damage.apply(Files.readAllBytes(victim)));
    if (damage != Damage.CHECKSUM) {
      Files.delete(victim.resolveSibling("." + victim.getFileName() + ".crc"));
    }
    assertFailsUnlessIgnored(() -> read(SCHEMA), "spark.sql.files.ignoreCorruptFiles");
  }

  @Test
  void fileThatVanishesAfterListing() throws IOException {
    Dataset<Row> table = read(SCHEMA);
    Files.delete(victim);
    assertFailsUnlessIgnored(() -> table.select("*"), "spark.sql.files.ignoreMissingFiles");
  }

  @Test
  void columnOfAnotherType() {
    Supplier<Dataset<?>> query = () -> read("id string");
    Outcome.of(query, Map.of())
        .assertSameError(Outcome.of(query, SharedSpark.STOCK), "FAILED_READ_FILE");
  }

  @Test
  void ignoringCorruptFilesHidesNoErrorOfTheQuery() {
    Outcome ours =
        Outcome.of(
            () -> read(SCHEMA).where("1 / id > 0"),
            Map.of("spark.sql.files.ignoreCorruptFiles", "true"));
    assertThat(ours.condition()).isEqualTo("DIVIDE_BY_ZERO");
    ours.plan().assertHas("BellowsScan", "BellowsFilter");
  }

  private void assertFailsUnlessIgnored(Supplier<Dataset<?>> query, String ignoring) {
    Outcome ours = Outcome.of(query, Map.of());
    ours.assertSameError(Outcome.of(query, SharedSpark.STOCK), "FAILED_READ_FILE");
    assertThat(ours.error()).hasMessageContaining(victim.getFileName().toString());
    ours.plan().assertHas("BellowsScan");
    SharedSpark.with(Map.of(ignoring, "true"), () -> Outcome.compare(query))
        .assertHas("BellowsScan");
  }

  private Dataset<Row> read(String schema) {
    return SharedSpark.get().read().schema(schema).parquet(directory.toString());
  }
}
