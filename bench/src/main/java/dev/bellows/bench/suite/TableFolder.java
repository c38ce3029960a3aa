package dev.bellows.bench.suite;

import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.OptionalDouble;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.types.DataTypes;

/** A suite's tables in Parquet, one subfolder each. A table is complete or absent. */
public record TableFolder(Suite suite, Path folder) {
  private static final String SCALE_FILE = "scale.txt";

  /** The usual place for one scale's tables: {@code root/tpch/sf10}. */
  public static TableFolder under(Suite suite, Path root, double scale) {
    Suite owner = suite == Suite.FEATURES ? Suite.ETL : suite;
    return new TableFolder(
        suite, root.toAbsolutePath().resolve(owner.toString()).resolve("sf" + format(scale)));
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

  public List<String> tableNames() {
    return suite.tables().stream().map(Table::name).toList();
  }

  public List<String> missingTables() {
    return tableNames().stream()
        .filter(table -> !Files.isDirectory(folder.resolve(table)))
        .toList();
  }

  public void generate(SparkSession spark, double scale, PrintStream progress) throws IOException {
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(SCALE_FILE), format(scale) + "\n");
    List<String> missing = missingTables();
    // A table has too few files to keep many cores busy, so all are written at once.
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      CompletableFuture.allOf(
              suite.tables().stream()
                  .filter(table -> missing.contains(table.name()))
                  .map(
                      table ->
                          CompletableFuture.runAsync(
                              () -> write(spark, table, scale, progress), threads))
                  .toArray(CompletableFuture[]::new))
          .join();
    } finally {
      threads.shutdown();
    }
  }

  private void write(SparkSession spark, Table table, double scale, PrintStream progress) {
    progress.printf("Generating %s in %s%n", table.name(), folder);
    Path unfinished = folder.resolve(table.name() + ".unfinished");
    table.writing().of(spark, scale).mode(SaveMode.Overwrite).parquet(location(unfinished));
    try {
      Files.move(unfinished, folder.resolve(table.name()), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Also registers the function that one of the clickstream jobs calls. */
  public void createViews(SparkSession spark) {
    tableNames()
        .forEach(
            table ->
                spark
                    .read()
                    .parquet(location(folder.resolve(table)))
                    .createOrReplaceTempView(table));
    spark
        .udf()
        .register(
            "domain_of",
            (UDF1<String, String>) email -> email.substring(email.indexOf('@') + 1),
            DataTypes.StringType);
  }

  private static String location(Path path) {
    return "file:" + path.toAbsolutePath();
  }
}
