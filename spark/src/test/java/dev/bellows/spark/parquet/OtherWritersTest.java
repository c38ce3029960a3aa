package dev.bellows.spark.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

/** The Apache Parquet project's test files, from many writers, where a checkout has them. */
class OtherWritersTest {
  /** Beside the repository; tests run in their module's folder. */
  private static final Path FOLDER = Path.of("../../shared/cases/parquet");

  @Test
  void eachFileIsReadAsSparkReadsItOrDeclined() throws IOException {
    assumeTrue(Files.isDirectory(FOLDER), "there are no files at " + FOLDER);
    List<String> readNatively = new ArrayList<>();
    try (SparkSession spark = ScanComparison.startSpark();
        DirectoryStream<Path> files = Files.newDirectoryStream(FOLDER, "*.parquet")) {
      for (Path file : files) {
        if (compare(spark, file.toRealPath().toString())) {
          readNatively.add(file.getFileName().toString());
        }
      }
    }
    assertThat(readNatively)
        .hasSizeGreaterThan(40)
        .contains(
            "alltypes_tiny_pages.parquet",
            "datapage_v2_empty_datapage.snappy.parquet",
            "delta_binary_packed.parquet",
            "delta_length_byte_array.parquet",
            "hadoop_lz4_compressed_larger.parquet",
            "int96_from_spark.parquet",
            "nested_maps.snappy.parquet",
            "nullable.impala.parquet",
            "old_list_structure.parquet");
  }

  /** Returns whether the file was read natively. One that has no Spark schema is never scanned. */
  private static boolean compare(SparkSession spark, String file) throws IOException {
    if (catchException(() -> spark.read().parquet(file)) != null) {
      return false;
    }
    ScanComparison scan = new ScanComparison(spark.read().parquet(file));
    if (!scan.reasonToDecline().isEmpty()) {
      return false;
    }
    if (catchException(scan::readWithSpark) != null) {
      // Spark's vectorized reader lacks an encoding that parquet-java's has.
      assertThat(catchException(scan::readNatively) != null || file.contains("byte_stream_split"))
          .as(file)
          .isTrue();
      return false;
    }
    assertThat(scan.readNatively()).as(file).isEqualTo(scan.readWithSpark());
    return true;
  }
}
