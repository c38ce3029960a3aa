package dev.bellows.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bellows.bench.suite.Suite;
import dev.bellows.bench.suite.TableFolder;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.ServiceLoader;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** DuckDB, which shares no code with Spark's reader or ours, reads our files as it does Spark's. */
@Tag("long")
class WrittenFilesTest {
  private static final String ROWS =
      "SELECT *, map(kind, duration) AS lookup, float(price) AS rough, date(time) AS day, duration > 9 AS slow FROM events";

  @TempDir Path folder;

  @Test
  void duckDbFindsTheSameRows() throws Exception {
    TableFolder data = TableFolder.under(Suite.ETL, folder, 0.005);
    EmbeddedSpark.generate(data, 0.005);
    try (SparkSession spark = EmbeddedSpark.withBellows(Map.of())) {
      data.createViews(spark);
      assertThat(write(spark, "ours")).contains("BellowsWrite");
      spark.conf().set("spark.bellows.enabled", false);
      write(spark, "stock");
    }
    URL[] jar = {Project.current().fetchPeer("duckdb").toUri().toURL()};
    try (URLClassLoader loader = new URLClassLoader(jar);
        Connection connection =
            ServiceLoader.load(Driver.class, loader)
                .findFirst()
                .orElseThrow()
                .connect("jdbc:duckdb:", new Properties());
        Statement duckDb = connection.createStatement()) {
      String ours = "read_parquet('" + folder + "/ours/*/*.parquet')";
      String stock = ours.replace("/ours/", "/stock/");
      assertThat(count(duckDb, ours)).isEqualTo(50_000);
      assertThat(count(duckDb, "(FROM " + stock + " EXCEPT ALL FROM " + ours + ")")).isZero();
      String filter = " WHERE duration > 20000 AND email >= 'user5'";
      assertThat(count(duckDb, ours + filter))
          .isPositive()
          .isEqualTo(count(duckDb, stock + filter));
    }
  }

  /** Returns the plan. */
  private String write(SparkSession spark, String name) {
    spark.sql(
        "CREATE TABLE %s USING parquet PARTITIONED BY (kind) LOCATION '%s' AS %s WHERE false"
            .formatted(name, folder.resolve(name), ROWS));
    String columns = String.join(", ", spark.table(name).columns());
    return spark
        .sql("INSERT INTO %s SELECT %s FROM (%s)".formatted(name, columns, ROWS))
        .queryExecution()
        .executedPlan()
        .toString();
  }

  private static long count(Statement duckDb, String rows) throws SQLException {
    try (ResultSet result = duckDb.executeQuery("SELECT count(*) FROM " + rows)) {
      result.next();
      return result.getLong(1);
    }
  }
}
