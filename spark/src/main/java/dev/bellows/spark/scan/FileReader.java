package dev.bellows.spark.scan;

import dev.bellows.bridge.ChangedCalls;
import dev.bellows.engine.compute.Failure;
import dev.bellows.engine.compute.FilterOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.kernel.column.Batch;
import dev.bellows.kernel.column.Column;
import dev.bellows.kernel.column.ColumnSource;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.parquet.Opened;
import dev.bellows.spark.parquet.ParquetFiles;
import dev.bellows.spark.row.RowReader;
import dev.bellows.spark.task.SparkTaskScope;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.TaskContext;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import scala.Function1;

/** Reads one file for Spark's loop over files. */
record FileReader(
    ParquetFiles files,
    List<DataType> types,
    int fileColumns,
    ScanRequest request,
    List<String> metadataNames,
    scala.collection.immutable.Map<String, Function1<PartitionedFile, Object>> metadataExtractors)
    implements Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>, Serializable {
  private static final Logger LOG = LoggerFactory.getLogger(FileReader.class);

  /** A batch, a file for Spark's reader, or an error that is the query's and not the file's. */
  static final class Result extends ColumnarBatch {
    final @Nullable Batch batch;
    final @Nullable PartitionedFile declined;
    final @Nullable Failure failure;

    Result(@Nullable Batch batch, @Nullable PartitionedFile declined, @Nullable Failure failure) {
      super(new ColumnVector[0], batch == null ? 0 : batch.rows);
      this.batch = batch;
      this.declined = declined;
      this.failure = failure;
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public scala.collection.Iterator<InternalRow> apply(PartitionedFile file) {
    return (scala.collection.Iterator<InternalRow>) (scala.collection.Iterator<?>) read(file);
  }

  private scala.collection.Iterator<Result> read(PartitionedFile file) {
    FilePiece.Reading reading = FilePiece.Reading.of(file);
    Opened opened = reading.groups() == null ? open(file) : new Opened.Source(reading.groups());
    if (opened instanceof Opened.Declined declined) {
      if (Settings.explain(SQLConf.get())) {
        LOG.warn("Spark reads {} for Bellows: {}", file.urlEncodedPath(), declined.reason());
      }
      return Scala.single(new Result(null, file, null));
    }
    TaskContext context = TaskContext.get();
    TaskScope scope = new SparkTaskScope(context, context.partitionId(), bytes -> {});
    ColumnSource source =
        new PartitionedSource(
            columnsOf((Opened.Source) opened), fileColumns, partitionValues(file, scope));
    FilterOperator rows = request.read(source, types.size(), reading.countRead(), scope);
    AtomicReference<@Nullable ColumnSource> unclosed = new AtomicReference<>(source);
    scope.onEnd(() -> close(unclosed));
    return Scala.pulling(() -> next(rows, unclosed));
  }

  private static ColumnSource columnsOf(Opened.Source opened) {
    try {
      return opened.groups().read();
    } catch (IOException e) {
      throw Failure.rethrow(e);
    }
  }

  Opened open(PartitionedFile file) {
    try {
      return files.open(file);
    } catch (IOException e) {
      // Spark's reader meets the same trouble, and says so in its own words.
      return new Opened.Declined(e.toString());
    }
  }

  private static @Nullable Result next(
      FilterOperator rows, AtomicReference<@Nullable ColumnSource> unclosed) {
    if (rows.failure() != null) {
      return new Result(null, null, rows.failure());
    }
    Batch batch;
    try {
      batch = rows.nextBeforeFailure();
    } catch (UncheckedIOException e) {
      // Spark tells a missing file from a corrupt one by the bare exception.
      throw Failure.rethrow(Objects.requireNonNull(e.getCause()));
    }
    if (batch == null && rows.failure() == null) {
      close(unclosed);
      return null;
    }
    return new Result(batch, null, null);
  }

  /** Also lets go of the source, whose buffers the task's listener would otherwise keep. */
  private static void close(AtomicReference<@Nullable ColumnSource> unclosed) {
    ColumnSource source = unclosed.getAndSet(null);
    if (source != null) {
      source.close();
    }
  }

  /** With the file's metadata columns after them. */
  Column[] partitionValues(PartitionedFile file, TaskScope scope) {
    List<DataType> partitionTypes = types.subList(fileColumns, types.size());
    if (partitionTypes.isEmpty()) {
      return new Column[0];
    }
    int[] all = Operators.firstOrdinals(partitionTypes.size());
    InternalRow metadata =
        ChangedCalls.fileMetadata(
            Scala.seq(metadataNames),
            Scala.seq(types.subList(types.size() - metadataNames.size(), types.size())),
            file,
            metadataExtractors);
    Operator row =
        new RowReader(
            Scala.<InternalRow>single(new JoinedRow(file.partitionValues(), metadata)),
            partitionTypes,
            all,
            scope);
    return Objects.requireNonNull(row.next()).columns;
  }
}
