package dev.bellows.bench.worker;

import dev.bellows.bench.result.Answer;
import dev.bellows.bench.result.Execution;
import dev.bellows.bench.result.FinalPlan;
import dev.bellows.bench.result.Json;
import dev.bellows.bench.suite.Query;
import dev.bellows.bench.suite.TableFolder;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Runs the queries in DuckDB, over views of the same Parquet files. */
public final class DuckDbWorker {
  private DuckDbWorker() {}

  /** Takes the {@link Job}, the number of threads and the memory limit in mebibytes. */
  public static void main(String[] arguments) throws IOException, SQLException {
    Job job = Json.read(arguments[0], Job.class);
    Properties settings = new Properties();
    settings.setProperty("threads", arguments[1]);
    settings.setProperty("memory_limit", arguments[2] + "MiB");
    settings.setProperty("temp_directory", job.dataFolder() + "/logs/duckdb-spill");
    settings.setProperty("autoinstall_known_extensions", "false");
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:", settings)) {
      createViews(connection, job.data());
      job.runWith(query -> run(connection, query));
    }
  }

  private static void createViews(Connection connection, TableFolder data) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      for (String table : data.tableNames()) {
        statement.execute(
            "CREATE VIEW %s AS FROM read_parquet('%s/*.parquet')"
                .formatted(table, data.folder().resolve(table).toString().replace("'", "''")));
      }
    }
  }

  private static Execution run(Connection connection, Query query) throws SQLException {
    String text = query.text();
    long start = System.nanoTime();
    try (Statement statement = connection.createStatement();
        ResultSet result = statement.executeQuery(text)) {
      Answer answer = answer(result);
      return new Execution(Execution.secondsSince(start), answer, FinalPlan.NONE);
    }
  }

  private static Answer answer(ResultSet result) throws SQLException {
    ResultSetMetaData schema = result.getMetaData();
    List<String> columns = new ArrayList<>();
    List<String> types = new ArrayList<>();
    for (int column = 1; column <= schema.getColumnCount(); column++) {
      columns.add(schema.getColumnLabel(column));
      types.add(schema.getColumnTypeName(column));
    }
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int column = 1; column <= columns.size(); column++) {
        row.add(Answer.cell(result.getObject(column)));
      }
      rows.add(row);
    }
    return new Answer(columns, types, rows);
  }
}
