package dev.bellows.bench.tpch;

import static java.util.concurrent.CompletableFuture.runAsync;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** A folder of TPC-H tables in Parquet, one subfolder each. A table is complete or absent. */
public record TpchData(Path folder) {
  private static final int FILE_MEGABYTES = 100;
  private static final String SCALE_FILE = "scale.txt";

  /** The eight tables, with roughly their size on disk at scale 1. */
  public enum Table {
    REGION(0),
    NATION(0),
    SUPPLIER(1),
    CUSTOMER(12),
    PART(6),
    PARTSUPP(42),
    ORDERS(45),
    LINEITEM(200);

    private final int megabytes;

    Table(int megabytes) {
      this.megabytes = megabytes;
    }

    public String sqlName() {
      return name().toLowerCase(Locale.ROOT);
    }

    /** A table that grows with the scale has at least two files, so that its scan is parallel. */
    int files(double scale) {
      return megabytes == 0 ? 1 : Math.max(2, (int) Math.ceil(scale * megabytes / FILE_MEGABYTES));
    }
  }

  /** The usual place for one scale's tables: {@code root/sf10}. */
  public static TpchData under(Path root, double scale) {
    return new TpchData(root.toAbsolutePath().resolve("sf" + format(scale)));
  }

  public static String format(double scale) {
    return BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
  }

  /** The scale at which this folder was generated, if it was. */
  public OptionalDouble scale() throws IOException {
    Path file = folder.resolve(SCALE_FILE);
    return Files.exists(file)
        ? OptionalDouble.of(Double.parseDouble(Files.readString(file)))
        : OptionalDouble.empty();
  }

  public Path path(Table table) {
    return folder.resolve(table.sqlName());
  }

  public List<Table> missingTables() {
    return Arrays.stream(Table.values()).filter(table -> !Files.isDirectory(path(table))).toList();
  }

  /** Writes the tables that are missing, with Spark's own writer and its defaults. */
  public void generate(SparkSession spark, double scale, PrintStream progress) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(SCALE_FILE), format(scale) + "\n");
    // A table has too few files to keep many cores busy, so all are written at once.
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletableFuture.allOf(
              missingTables().stream()
                  .sorted(Comparator.reverseOrder())
                  .map(table -> runAsync(() -> write(spark, table, scale, progress), threads))
                  .toArray(CompletableFuture[]::new))
          .join();
    } finally {
      threads.shutdown();
    }
  }

  private void write(SparkSession spark, Table table, double scale, PrintStream progress) {
    int files = table.files(scale);
    progress.printf(
        "Generating %s (%d %s) in %s%n",
        table.sqlName(), files, files == 1 ? "file" : "files", folder);
    Path unfinished = folder.resolve(table.sqlName() + ".unfinished");
    TableGenerator.generate(spark, table.sqlName(), scale, files)
        .write()
        .mode(SaveMode.Overwrite)
        .parquet(location(unfinished));
    try {
      Files.move(unfinished, path(table), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public void createViews(SparkSession spark) {
    for (Table table : Table.values()) {
      spark.read().parquet(location(path(table))).createOrReplaceTempView(table.sqlName());
    }
  }

  private static String location(Path path) {
    return "file:" + path.toAbsolutePath();
  }
}
