package dev.bellows.spark.parquet;

import static org.assertj.core.api.Assertions.assertThat;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.kernel.column.Slices;
import dev.bellows.parquet.RowGroups;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/** Reads the splits of a query's one scan natively and through stock Spark. */
final class ScanComparison {
  private final FileSourceScanExec scan;
  private final ParquetFiles files;

  /** Spark drops a broadcast once the driver's own handle is unreachable. */
  private final SharedConfiguration hadoopConf;

  ScanComparison(Dataset<Row> query) {
    scan = (FileSourceScanExec) query.queryExecution().sparkPlan().collectLeaves().head();
    SparkSession spark = query.sparkSession();
    hadoopConf =
        SharedConfiguration.of(
            spark.sessionState().newHadoopConfWithOptions(scan.relation().options()),
            spark.sparkContext());
    ParquetFiles onDriver = ParquetFiles.of(scan, asJava(scan.pushedDownFilters()), hadoopConf);
    files = Utils.deserialize(Utils.serialize(onDriver));
  }

  static SparkSession startSpark() {
    return SparkSession.builder()
        .master("local[1]")
        .config("spark.ui.enabled", false)
        .getOrCreate();
  }

  List<PartitionedFile> splits() {
    List<PartitionedFile> splits = new ArrayList<>();
    for (FilePartition partition : asJava(((FileScanRDD) scan.inputRDD()).filePartitions())) {
      splits.addAll(List.of(partition.files()));
    }
    return splits;
  }

  /** Why the first split is declined; empty if it is not. */
  String reasonToDecline() throws IOException {
    Opened opened = files.open(splits().get(0));
    if (opened instanceof Opened.Source source) {
      source.groups().file().close();
    }
    return opened instanceof Opened.Declined declined ? declined.reason() : "";
  }

  boolean suitsDevice() throws IOException {
    RowGroups groups = ((Opened.Source) files.open(splits().get(0))).groups();
    groups.file().close();
    return groups.suitsDevice();
  }

  /** Returns how many rows the scan gives. */
  int assertReadsAsSparkDoes() throws IOException {
    List<List<@Nullable Object>> rows = readNatively();
    assertThat(rows).isEqualTo(readWithSpark());
    return rows.size();
  }

  List<List<@Nullable Object>> readNatively() throws IOException {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (PartitionedFile split : splits()) {
      Opened opened = files.open(split);
      assertThat(opened).isInstanceOf(Opened.Source.class);
      try (ColumnSource source = ((Opened.Source) opened).groups().read()) {
        for (int count = source.advance(); count > 0; count = source.advance()) {
          rows.addAll(readBatch(source, count));
        }
      }
    }
    return rows;
  }

  private List<List<@Nullable Object>> readBatch(ColumnSource source, int count) {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      rows.add(new ArrayList<>());
    }
    for (int i = 0; i < scan.requiredSchema().size(); i++) {
      Column column = source.read(i, null, count);
      for (int row = 0; row < count; row++) {
        rows.get(row).add(column.isNull(row) ? null : column.type + " " + describe(column, row));
      }
    }
    return rows;
  }

  private static Object describe(Column column, int row) {
    return switch (column.type) {
      case BYTES -> {
        long slice = column.slice(row);
        yield HexFormat.of().formatHex(column.bytes, Slices.start(slice), Slices.end(slice));
      }
      case FLOAT32, FLOAT64 -> Double.longBitsToDouble(column.values[row]);
      default -> column.bigInteger(row);
    };
  }

  /** The rows of the scan alone: what is left after pruning, and before any filter. */
  List<List<@Nullable Object>> readWithSpark() {
    List<List<@Nullable Object>> rows = new ArrayList<>();
    for (InternalRow row : new ColumnarToRowExec(scan).executeCollect()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (StructField field : scan.requiredSchema().fields()) {
        int i = values.size();
        DataType type =
            Shapes.partsOf(field.dataType()).isEmpty() ? field.dataType() : DataTypes.BinaryType;
        values.add(row.isNullAt(i) ? null : describe(row.get(i, type)));
      }
      rows.add(values);
    }
    return rows;
  }

  private static String describe(Object value) {
    if (value instanceof Decimal decimal) {
      String type = decimal.precision() > Decimal.MAX_LONG_DIGITS() ? "WIDE_DECIMAL " : "INT64 ";
      return type + decimal.toJavaBigDecimal().unscaledValue();
    }
    if (value instanceof UTF8String string) {
      return describe(string.getBytes());
    }
    if (value instanceof byte[] bytes) {
      return "BYTES " + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof Boolean flag) {
      return describe(flag ? 1 : 0);
    }
    if (value instanceof Float number) {
      return "FLOAT32 " + number.doubleValue();
    }
    return (value instanceof Double ? "FLOAT64 " : value instanceof Long ? "INT64 " : "INT32 ")
        + value;
  }
}
