package dev.bellows.spark.scan;

import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.compute.OperatorSource;
import dev.bellows.engine.offload.Offload;
import dev.bellows.engine.offload.Parcel;
import dev.bellows.engine.offload.Stage;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.parquet.Opened;
import dev.bellows.spark.parquet.ParquetFiles;
import dev.bellows.spark.parquet.SharedConfiguration;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.row.VectorSource;
import dev.bellows.spark.task.Pipeline;
import dev.bellows.spark.task.SparkTaskScope;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.AttributeReference;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.immutable.Seq;

/**
 * Reads the partitions that Spark planned. On the CPU our reader runs inside Spark's loop over
 * files, which names the file in errors, skips corrupt and missing files if asked to, and counts
 * the input.
 */
public final class ParquetScan extends RDD<Operator> {
  private static final long serialVersionUID = 1;

  private final FileScanRDD files;
  private final FileScanRDD stock;
  private final boolean stockGivesBatches;
  private final FileReader reader;
  private final ScanOwners owners;
  private final boolean skipsCorruptFiles;

  private ParquetScan(
      FileSourceScanExec scan, FileScanRDD files, FileReader reader, ScanOwners owners) {
    super(files.context(), Scala.seq(List.of()), Pipeline.tag());
    this.files = files;
    this.reader = reader;
    this.owners = owners;
    stock = (FileScanRDD) scan.inputRDD();
    stockGivesBatches = scan.supportsColumnar();
    skipsCorruptFiles = new FileSourceOptions(scan.relation().options()).ignoreCorruptFiles();
  }

  public static RDD<Operator> create(
      FileSourceScanExec scan, List<Filter> pushed, ScanRequest request, ScanOwners owners) {
    FileScanRDD stock = (FileScanRDD) scan.inputRDD();
    HadoopFsRelation relation = scan.relation();
    SharedConfiguration hadoopConf =
        SharedConfiguration.of(
            scan.getHadoopConf(relation.sparkSession(), relation.options()), stock.context());
    List<DataType> types = Layout.dataTypes(Trees.output(scan));
    FileReader reader =
        new FileReader(
            ParquetFiles.of(scan, pushed, hadoopConf),
            types,
            scan.requiredSchema().size(),
            request,
            Scala.list(stock.metadataColumns()).stream().map(AttributeReference::name).toList(),
            relation.fileFormat().fileConstantMetadataExtractors());
    FileScanRDD files =
        new FileScanRDD(
            relation.sparkSession(),
            reader,
            stock.filePartitions(),
            stock.readSchema(),
            Scala.seq(List.of()),
            Scala.map(Map.of()),
            new FileSourceOptions(relation.options()));
    return new ParquetScan(scan, files, reader, owners);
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
    TaskScope scope = new SparkTaskScope(context, split.index(), bytes -> {});
    Offload scan = owners.scan().open(scope);
    List<Stage> stages = reader.request().stages(Layout.typesOf(reader.types()), scope);
    List<PartitionedFile> splits = List.of(((FilePartition) split).files());
    ScanSource source =
        new ScanSource(splits, new Task(context, scope), reader.types().size(), stages.size());
    SQLMetric rowsRead = owners.rowsRead();
    return Scala.single(
        scan.read(
            source,
            stages,
            List.of(owners.filter().open(scope), scan.unmetered()),
            rowsRead == null ? rows -> {} : rowsRead::add));
  }

  /** One task's ways to read. */
  private final class Task implements ScanSource.Reader {
    private final TaskContext context;
    private final TaskScope scope;

    Task(TaskContext context, TaskScope scope) {
      this.context = context;
      this.scope = scope;
    }

    @Override
    public Operator read(List<FilePiece> pieces, LongConsumer countRead) {
      PartitionedFile[] splits =
          pieces.stream().map(piece -> piece.forReader(countRead)).toArray(PartitionedFile[]::new);
      scala.collection.Iterator<?> results =
          files.compute(new FilePartition(scope.partitionIndex(), splits), context);
      return Operators.concatenate(
          () -> results.hasNext() ? open((FileReader.Result) results.next(), countRead) : null);
    }

    /** Spark skips the rest of a split from its first corrupt page, which only its loop can do. */
    @Override
    public List<FilePiece> survey(PartitionedFile file) {
      scope.checkCancelled();
      if (!skipsCorruptFiles && reader.open(file) instanceof Opened.Source opened) {
        ScanParcel.closeQuietly(opened.groups().file());
        if (opened.groups().suitsDevice()) {
          return opened.groups().each().stream()
              .map(groups -> new FilePiece(file, groups))
              .toList();
        }
      }
      return List.of(new FilePiece(file, null));
    }

    @Override
    public Parcel parcelOf(List<FilePiece> pieces) {
      return new ScanParcel(pieces, this, reader, context);
    }

    private Operator open(FileReader.Result result, LongConsumer countRead) {
      Failure.raiseIfPresent(result.failure);
      if (result.declined == null) {
        return result.batch == null ? Operator.EMPTY : Operators.of(result.batch);
      }
      owners.declined().add(1);
      FilePartition alone =
          new FilePartition(scope.partitionIndex(), new PartitionedFile[] {result.declined});
      ColumnSource columns = sourceOf(stock.compute(alone, context), scope);
      return reader.request().read(columns, reader.types().size(), countRead, scope);
    }
  }

  /** Spark's reader gives rows or batches, whatever its iterator's type says. */
  @SuppressWarnings("unchecked")
  private ColumnSource sourceOf(scala.collection.Iterator<?> read, TaskScope scope) {
    List<DataType> types = reader.types();
    if (stockGivesBatches) {
      return new VectorSource((scala.collection.Iterator<ColumnarBatch>) read, types);
    }
    int[] all = Operators.firstOrdinals(types.size());
    Operator rows = new RowReader((scala.collection.Iterator<InternalRow>) read, types, all, scope);
    return new OperatorSource(rows, all.length);
  }
}
