package dev.bellows.bench.suite;

import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/** Presents the rows of Trino's TPC-H generator as a Spark table. */
final class TpchGenerator {
  private static final int MONEY_PRECISION = 15;
  private static final int MONEY_SCALE = 2;

  private static final int FILE_MEGABYTES = 100;

  /** Roughly each table's size on disk at scale 1. */
  private static final Map<String, Integer> MEGABYTES =
      Map.of(
          "region",
          0,
          "nation",
          0,
          "supplier",
          1,
          "customer",
          12,
          "part",
          6,
          "partsupp",
          42,
          "orders",
          45,
          "lineitem",
          200);

  private TpchGenerator() {}

  static Dataset<Row> generate(SparkSession spark, String table, double scale, int parts) {
    JavaRDD<InternalRow> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.rangeClosed(1, parts).boxed().toList(), parts)
            .flatMap(part -> rows(TpchTable.getTable(table), scale, part, parts));
    return ((org.apache.spark.sql.classic.SparkSession) spark)
        .internalCreateDataFrame(rows.rdd(), schema(TpchTable.getTable(table)), false);
  }

  private static StructType schema(TpchTable<?> table) {
    StructType schema = new StructType();
    for (TpchColumn<?> column : table.getColumns()) {
      schema = schema.add(column.getColumnName(), type(column));
    }
    return schema;
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      case DOUBLE -> DataTypes.createDecimalType(MONEY_PRECISION, MONEY_SCALE);
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static <E extends TpchEntity> Iterator<InternalRow> rows(
      TpchTable<E> table, double scale, int part, int parts) {
    return StreamSupport.stream(table.createGenerator(scale, part, parts).spliterator(), false)
        .map(entity -> row(table.getColumns(), entity))
        .iterator();
  }

  private static <E extends TpchEntity> InternalRow row(List<TpchColumn<E>> columns, E entity) {
    Object[] values = new Object[columns.size()];
    for (int index = 0; index < values.length; index++) {
      values[index] = value(columns.get(index), entity);
    }
    return new GenericInternalRow(values);
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> column.getDate(entity);
      case DOUBLE ->
          Decimal.apply(Math.round(column.getDouble(entity) * 100), MONEY_PRECISION, MONEY_SCALE);
      case VARCHAR -> UTF8String.fromString(column.getString(entity));
    };
  }

  static List<Table> tables() {
    return MEGABYTES.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .map(
            table ->
                new Table(
                    table.getKey(),
                    (spark, scale) ->
                        generate(spark, table.getKey(), scale, filesOf(table.getValue(), scale))
                            .write()))
        .toList();
  }

  /** A table that grows with the scale has at least two files, so that its scan is parallel. */
  private static int filesOf(int megabytes, double scale) {
    return megabytes == 0 ? 1 : Math.max(2, (int) Math.ceil(scale * megabytes / FILE_MEGABYTES));
  }
}
