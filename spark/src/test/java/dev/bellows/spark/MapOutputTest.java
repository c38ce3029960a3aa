package dev.bellows.spark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.spark.harness.Outcome;
import dev.bellows.spark.harness.SharedSpark;
import dev.bellows.spark.harness.Tables;
import dev.bellows.spark.interop.Scala;
import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.zip.Adler32;
import org.apache.spark.SparkEnv;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** These settings need a Spark of their own, so this runs last. */
@Order(Integer.MAX_VALUE)
class MapOutputTest {
  private static final String QUERY = "SELECT /*+ REPARTITION(5, v) */ id, v, name FROM facts";
  private static final Pattern SHUFFLE_FILE = Pattern.compile("shuffle_(\\d+)_.*");

  @AfterAll
  static void stopSpark() {
    SharedSpark.get().stop();
  }

  @ParameterizedTest
  @CsvSource({"lz4, false", "zstd, true"})
  void filesAreTheStockManagersOwn(String codec, String encrypted) throws IOException {
    SharedSpark.restart(
        Map.of(
            "spark.io.compression.codec",
            codec,
            "spark.io.encryption.enabled",
            encrypted,
            "spark.cleaner.referenceTracking",
            "false"));
    Tables.writeThoseIn(QUERY);
    deleteShuffles();
    Outcome.compare(() -> SharedSpark.get().sql(QUERY)).assertHas("BellowsShuffleExchange");

    List<File> data =
        shuffleFiles().stream().filter(file -> file.getName().endsWith(".data")).toList();
    assertThat(data).hasSizeGreaterThan(1);
    for (File file : data) {
      assertSumsMatch(file);
    }
    deleteShuffles();
    assertThat(shuffleFiles()).isEmpty();
  }

  private static void assertSumsMatch(File data) throws IOException {
    byte[] bytes = Files.readAllBytes(data.toPath());
    LongBuffer starts = wordsBeside(data, ".index");
    LongBuffer sums = wordsBeside(data, ".checksum.ADLER32");
    assertThat(starts.get(sums.limit())).isEqualTo(bytes.length);
    for (int i = 0; i < sums.limit(); i++) {
      Adler32 sum = new Adler32();
      sum.update(bytes, (int) starts.get(i), (int) (starts.get(i + 1) - starts.get(i)));
      assertThat(sums.get(i)).isEqualTo(sum.getValue());
    }
  }

  private static LongBuffer wordsBeside(File data, String suffix) throws IOException {
    String name = data.getName().replace(".data", suffix);
    File file =
        shuffleFiles().stream().filter(one -> one.getName().equals(name)).findFirst().orElseThrow();
    return ByteBuffer.wrap(Files.readAllBytes(file.toPath())).asLongBuffer();
  }

  private static void deleteShuffles() {
    shuffleFiles().stream()
        .map(file -> SHUFFLE_FILE.matcher(file.getName()).replaceFirst("$1"))
        .forEach(id -> SparkEnv.get().shuffleManager().unregisterShuffle(Integer.parseInt(id)));
  }

  private static List<File> shuffleFiles() {
    return Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
        .filter(file -> SHUFFLE_FILE.matcher(file.getName()).matches())
        .toList();
  }
}
