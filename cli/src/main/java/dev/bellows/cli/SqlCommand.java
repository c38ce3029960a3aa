package dev.bellows.cli;

import dev.bellows.bench.EmbeddedSpark;
import dev.bellows.bench.TextTable;
import dev.bellows.bench.result.Execution;
import dev.bellows.cli.SqlScript.Statement;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.execution.HiveResult;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import scala.Tuple2;

/** Runs the user's statements in order, and stops at the first that fails. */
@Command(
    name = "sql",
    description = {
      "Run SQL on an embedded Spark with Bellows on. Statements end with semicolons.",
      "Tables that are created without a LOCATION last until the command ends."
    },
    footer = "%nExample: ./bellows sql 'SELECT count(*) FROM parquet.`path/to/folder`'")
final class SqlCommand implements Callable<Integer> {
  @Parameters(arity = "0..1", paramLabel = "QUERY", description = "The SQL to run.")
  @Nullable String query;

  @Option(
      names = {"-f", "--file"},
      paramLabel = "FILE",
      description = "Read the SQL from this file, or from standard input if it is -.")
  @Nullable String file;

  @Option(names = "--conf", paramLabel = "KEY=VALUE", description = "A Spark setting; repeatable.")
  Map<String, String> settings = new LinkedHashMap<>();

  @Override
  public Integer call() throws IOException {
    List<Statement> statements = SqlScript.split(script());
    if (statements.isEmpty()) {
      throw new IllegalArgumentException("There is no SQL statement to run.");
    }
    try (SparkSession spark = EmbeddedSpark.withBellows(settings)) {
      for (Statement statement : statements) {
        try {
          run(spark, statement.text());
        } catch (Exception failure) {
          if (statements.size() > 1) {
            System.err.printf("The statement that starts on line %d failed:%n", statement.line());
          }
          throw failure;
        }
      }
    }
    return 0;
  }

  private String script() throws IOException {
    if (query != null && file == null) {
      return query;
    }
    if (query != null || file == null) {
      throw new IllegalArgumentException("Give either one query, in quotes, or -f FILE.");
    }
    try (InputStream bytes = file.equals("-") ? System.in : new FileInputStream(file)) {
      return SqlScript.decode(bytes);
    } catch (CharacterCodingException e) {
      throw new IOException(file + " is not UTF-8 text. Save it as UTF-8.", e);
    }
  }

  private static void run(SparkSession spark, String statement) {
    long start = System.nanoTime();
    Dataset<Row> result = spark.sql(statement);
    List<Row> rows = result.collectAsList();
    double seconds = Execution.secondsSince(start);
    if (!result.schema().isEmpty()) {
      print(result.schema(), rows);
      System.err.printf(
          Locale.ROOT,
          "(%d %s, %.2f s)%n",
          rows.size(),
          rows.size() == 1 ? "row" : "rows",
          seconds);
    }
  }

  /** Values are spelled as in Spark's own SQL shell. */
  private static void print(StructType schema, List<Row> rows) {
    StructField[] fields = schema.fields();
    var times = HiveResult.getTimeFormatters();
    var binaries = HiveResult.getBinaryFormatter();
    TextTable table = new TextTable(column -> fields[column].dataType() instanceof NumericType);
    table.add(List.of(schema.fieldNames()));
    for (Row row : rows) {
      table.add(
          IntStream.range(0, fields.length)
              .mapToObj(column -> new Tuple2<>(row.get(column), fields[column].dataType()))
              .map(value -> HiveResult.toHiveString(value, false, times, binaries))
              .toList());
    }
    table.print(System.out);
  }
}
