package dev.bellows.spark.harness;

import dev.bellows.spark.Settings;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.apache.spark.sql.classic.SparkSession;

/** The tables of tables.sql. Stock Spark writes each when a query first names it. */
public final class Tables {
  private static final List<Paragraph> DEFINITIONS = Paragraph.read("tables.sql");
  private static final Map<String, String> WRITING =
      Map.of(
          Settings.ENABLED,
          "false",
          "spark.sql.ansi.enabled",
          "false",
          "spark.sql.codegen.wholeStage",
          "false",
          "spark.sql.parquet.outputTimestampType",
          "TIMESTAMP_MICROS");
  private static final Set<String> WRITTEN = new HashSet<>();

  private Tables() {}

  public static void writeThoseIn(String query) {
    SparkSession spark = SharedSpark.get();
    for (Paragraph table : DEFINITIONS) {
      boolean named = Pattern.compile("\\b" + table.title() + "\\b").matcher(query).find();
      if (named && WRITTEN.add(table.title())) {
        String definition = table.body().replace("$columns", EdgeColumns.selectList());
        writeThoseIn(table.body());
        String statement = "CREATE TABLE " + table.title() + " USING parquet " + definition;
        SharedSpark.with(WRITING, () -> spark.sql(statement));
      }
    }
  }

  static void forget() {
    WRITTEN.clear();
  }
}
