package dev.bellows.spark.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.kernel.function.Memory;
import dev.bellows.spark.Settings;
import dev.bellows.spark.harness.FinalPlan;
import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.harness.UsesGpu;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Parquet's pages, decoded on the card. */
@UsesGpu
class GpuScanTest {
  private static final int ROWS = 9000;

  @TempDir Path folder;

  /** Files of version 2 keep to the card's encodings only while their dictionaries do. */
  @ParameterizedTest
  @CsvSource({
    "edges, snappy, parquet.page.size, 1048576",
    "edges, snappy, parquet.enable.dictionary, false",
    "edges, snappy, parquet.dictionary.page.size, 3000",
    "edges, snappy, parquet.page.row.count.limit, 777",
    "edges, none, parquet.block.size, 100000",
    "edges, zstd, parquet.page.row.count.limit, 2500",
    "'(SELECT boolean1, byte1, digit1 FROM edges)', snappy, parquet.writer.version, v2"
  })
  void readsWhatSparkWrites(String table, String codec, String option, String value) {
    write(table, Map.of("compression", codec, option, value));
    FinalPlan plan = Outcome.compare(this::read);
    assertThat(plan.metric("BellowsScan", "gpuRows")).isEqualTo(ROWS);
  }

  @Test
  void partitionValuesAndMissingColumnsAreFilledIn() {
    Tables.writeThoseIn("sales");
    assertThat(
            Outcome.compare(() -> SharedSpark.get().table("sales"))
                .metric("BellowsScan", "gpuRows"))
        .isEqualTo(12_000);
    write("numbers", Map.of());
    FinalPlan plan =
        Outcome.compare(
            () ->
                SharedSpark.get()
                    .read()
                    .schema("id long, absent string, part int")
                    .parquet(folder.toString()));
    assertThat(plan.metric("BellowsScan", "gpuRows")).isEqualTo(ROWS);
  }

  @Test
  void otherEncodingsAreLeftToTheCpu() {
    write("numbers", Map.of("parquet.writer.version", "v2", "parquet.enable.dictionary", "false"));
    assertThat(Outcome.compare(this::read).metric("BellowsScan", "cpuRowsUnsupported"))
        .isEqualTo(ROWS);
  }

  /** Damage must never reach outside a buffer, which would cost the executor its card. */
  @ParameterizedTest
  @ValueSource(strings = {"snappy", "none"})
  void damagedPagesGiveWhatTheCpuGives(String codec) throws IOException {
    write(
        "(SELECT /*+ COALESCE(1) */ int1, string1, wide1, boolean1 FROM edges WHERE id < 300)",
        Map.of("compression", codec));
    Path file = folder.toFile().listFiles((parent, name) -> name.endsWith(".parquet"))[0].toPath();
    Files.delete(file.resolveSibling("." + file.getFileName() + ".crc"));
    Dataset<?> table = read();
    byte[] sound = Files.readAllBytes(file);
    int pages = sound.length - 8 - Memory.readInt(sound, sound.length - 8);
    Random random = new Random(1);
    Set<Boolean> failures = new HashSet<>();
    for (int round = 0; round < 60; round++) {
      byte[] damaged = sound.clone();
      random
          .ints(2, 4, pages)
          .boxed()
          .toList()
          .forEach(place -> damaged[place] = (byte) random.nextInt());
      Files.write(file, damaged);
      Outcome onGpu = Outcome.of(() -> table.select("*"), Map.of());
      Outcome onCpu = Outcome.of(() -> table.select("*"), Map.of(Settings.DEVICE, "cpu"));
      assertThat(onGpu.condition()).as("round %d", round).isEqualTo(onCpu.condition());
      assertThat(onGpu.rows()).as("round %d", round).isEqualTo(onCpu.rows());
      failures.add(onGpu.error() != null);
    }
    assertThat(failures).containsExactlyInAnyOrder(true, false);
  }

  private void write(String table, Map<String, String> options) {
    Tables.writeThoseIn(table);
    SharedSpark.with(
        SharedSpark.STOCK,
        () -> {
          SharedSpark.get()
              .sql("SELECT * FROM " + table)
              .write()
              .mode("overwrite")
              .options(options)
              .parquet(folder.toString());
          return folder;
        });
  }

  private Dataset<?> read() {
    return SharedSpark.get().read().parquet(folder.toString());
  }
}
