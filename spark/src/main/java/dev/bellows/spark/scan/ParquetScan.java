package dev.bellows.spark.scan;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.compute.OperatorSource;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.parquet.ParquetFiles;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.VectorSource;
import dev.bellows.spark.task.Pipeline;
import dev.bellows.spark.task.SparkTaskScope;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.util.SerializableConfiguration;
import scala.collection.immutable.Seq;

/**
 * Reads the partitions that Spark planned. Our reader runs inside Spark's loop over files, which
 * names the file in errors, skips corrupt and missing files if asked to, and counts the input.
 */
public final class ParquetScan extends RDD<Operator> {
  private static final long serialVersionUID = 1;

  private final FileScanRDD files;
  private final FileScanRDD stock;
  private final boolean stockGivesBatches;
  private final List<DataType> types;
  private final ScanRequest request;
  private final ScanMetrics metrics;

  private ParquetScan(
      FileSourceScanExec scan, FileScanRDD files, ScanRequest request, ScanMetrics metrics) {
    super(files.context(), Scala.seq(List.of()), Pipeline.tag());
    this.files = files;
    stock = (FileScanRDD) scan.inputRDD();
    stockGivesBatches = scan.supportsColumnar();
    types = Layout.dataTypes(Trees.output(scan));
    this.request = request;
    this.metrics = metrics;
  }

  public static RDD<Operator> create(
      FileSourceScanExec scan, List<Filter> pushed, ScanRequest request, ScanMetrics metrics) {
    FileScanRDD stock = (FileScanRDD) scan.inputRDD();
    HadoopFsRelation relation = scan.relation();
    Broadcast<SerializableConfiguration> hadoopConf =
        stock
            .context()
            .broadcast(
                new SerializableConfiguration(
                    scan.getHadoopConf(relation.sparkSession(), relation.options())),
                Scala.tag(SerializableConfiguration.class));
    List<DataType> types = Layout.dataTypes(Trees.output(scan));
    FileReader reader =
        new FileReader(
            ParquetFiles.of(scan, pushed, hadoopConf),
            types,
            scan.requiredSchema().size(),
            request,
            metrics);
    FileScanRDD files =
        new FileScanRDD(
            relation.sparkSession(),
            reader,
            stock.filePartitions(),
            stock.readSchema(),
            stock.metadataColumns(),
            relation.fileFormat().fileConstantMetadataExtractors(),
            new FileSourceOptions(relation.options()));
    return new ParquetScan(scan, files, request, metrics);
  }

  @Override
  public Partition[] getPartitions() {
    return stock.partitions();
  }

  @Override
  public Seq<String> getPreferredLocations(Partition split) {
    return stock.getPreferredLocations(split);
  }

  @Override
  public scala.collection.Iterator<Operator> compute(Partition split, TaskContext context) {
    scala.collection.Iterator<?> results = files.compute(split, context);
    return Scala.pulling(
        () -> results.hasNext() ? open((FileReader.Result) results.next(), split, context) : null);
  }

  private Operator open(FileReader.Result result, Partition split, TaskContext context) {
    Failure.raiseIfPresent(result.failure);
    if (result.declined == null) {
      return result.batch == null ? Operator.EMPTY : Operators.of(result.batch);
    }
    metrics.declined().add(1);
    FilePartition alone = new FilePartition(split.index(), new PartitionedFile[] {result.declined});
    TaskScope scope = new SparkTaskScope(context, split.index(), bytes -> {});
    return request.read(
        sourceOf(stock.compute(alone, context), scope), types.size(), metrics, scope);
  }

  /** Spark's reader gives rows or batches, whatever its iterator's type says. */
  @SuppressWarnings("unchecked")
  private ColumnSource sourceOf(scala.collection.Iterator<?> read, TaskScope scope) {
    if (stockGivesBatches) {
      return new VectorSource((scala.collection.Iterator<ColumnarBatch>) read, types);
    }
    int[] all = Operators.firstOrdinals(types.size());
    Operator rows = new RowReader((scala.collection.Iterator<InternalRow>) read, types, all, scope);
    return new OperatorSource(rows, all.length);
  }
}
