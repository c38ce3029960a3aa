package dev.bellows.bench.suite;

import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.column.Column;
import io.trino.tpcds.column.ColumnType;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.DataFrameWriter;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** TPC-DS, from Trino's generator. */
final class TpcdsGenerator {
  /** Where the generator and Spark's text of the queries disagree. */
  private static final Map<String, String> RENAMED =
      Map.of("c_last_review_date_sk", "c_last_review_date");

  private TpcdsGenerator() {}

  /** With {@code byDate}, each table of facts is partitioned by its first date. */
  static List<Table> tables(boolean byDate) {
    return io.trino.tpcds.Table.getBaseTables().stream()
        .filter(table -> table != io.trino.tpcds.Table.DBGEN_VERSION)
        .map(
            table ->
                new Table(
                    table.getName(), (spark, scale) -> writer(rowsOf(spark, table, scale), byDate)))
        .toList();
  }

  private static DataFrameWriter<Row> writer(Dataset<Row> rows, boolean byDate) {
    String first = rows.columns()[0];
    return byDate && first.matches(".*_(sold|returned)_date_sk|inv_date_sk")
        ? rows.repartition(rows.col(first)).write().partitionBy(first)
        : rows.write();
  }

  private static Dataset<Row> rowsOf(SparkSession spark, io.trino.tpcds.Table table, double scale) {
    int parts = (int) Math.ceil(2 * scale);
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.rangeClosed(1, parts).boxed().toList(), parts)
            .flatMap(part -> textOf(table, scale, part, parts));
    StructType text = new StructType();
    List<String> casts = new ArrayList<>();
    for (Column column : table.getColumns()) {
      text = text.add(column.getName(), DataTypes.StringType);
      casts.add(
          "CAST(%s AS %s) AS %s"
              .formatted(
                  column.getName(),
                  typeOf(column.getType()),
                  RENAMED.getOrDefault(column.getName(), column.getName())));
    }
    return spark.createDataFrame(rows, text).selectExpr(casts.toArray(String[]::new));
  }

  /** A result may have a child table's row too, after its own. */
  private static Iterator<Row> textOf(
      io.trino.tpcds.Table table, double scale, int part, int parts) {
    Session session =
        Session.getDefaultSession()
            .withScale(scale)
            .withTable(table)
            .withParallelism(parts)
            .withChunkNumber(part);
    return StreamSupport.stream(Results.constructResults(table, session).spliterator(), false)
        .map(rows -> RowFactory.create(rows.get(0).toArray()))
        .iterator();
  }

  private static String typeOf(ColumnType type) {
    return switch (type.getBase()) {
      case INTEGER, IDENTIFIER -> "INT";
      case DATE -> "DATE";
      case DECIMAL ->
          "DECIMAL(%d, %d)"
              .formatted(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> "STRING";
    };
  }
}
