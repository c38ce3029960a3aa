package dev.bellows.spark.write;

import dev.bellows.engine.task.ByteBoundedOperator;
import dev.bellows.engine.task.Operator;
import dev.bellows.engine.task.Operators;
import dev.bellows.engine.task.TaskScope;
import dev.bellows.parquet.write.ParquetOutput;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.task.Pipeline;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.io.FileCommitProtocol;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.datasources.FileFormatWriter$;
import org.apache.spark.sql.execution.datasources.OutputWriter;
import org.apache.spark.sql.execution.datasources.OutputWriterFactory;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/**
 * One partition's write. Its batches start with the data columns.
 *
 * @param routing the columns that choose a row's file
 */
@SuppressWarnings("ArrayRecordComponent")
record WriteTask(
    WriteJobDescription job,
    FileCommitProtocol committer,
    String trackerId,
    int[] routing,
    SQLMetric written)
    implements Pipeline.Task<Operator, WriterCommitMessage> {
  static List<Attribute> routingOf(WriteJobDescription job) {
    return Stream.concat(Scala.list(job.partitionColumns()).stream(), bucketColumns(job).stream())
        .toList();
  }

  private static List<Attribute> bucketColumns(WriteJobDescription job) {
    return job.bucketSpec().isEmpty()
        ? List.of()
        : Scala.list(job.bucketSpec().get().bucketIdExpression().references().toSeq());
  }

  @Override
  public scala.collection.Iterator<WriterCommitMessage> run(
      scala.collection.Iterator<Operator> input, TaskScope scope) {
    TaskContext context = TaskContext.get();
    RowCursor rows =
        new RowCursor(
            new ByteBoundedOperator(Operators.counted(Pipeline.joined(input), written::add)),
            routing,
            scope);
    WriteJobDescription routed =
        new WriteJobDescription(
            job.uuid(),
            job.serializableHadoopConf(),
            new Files(job.outputWriterFactory(), rows),
            Scala.seq(routingOf(job)),
            Scala.seq(bucketColumns(job)),
            job.partitionColumns(),
            job.bucketSpec(),
            job.path(),
            job.customPartitionLocations(),
            job.maxRecordsPerFile(),
            job.timeZoneId(),
            job.statsTrackers());
    return Scala.single(
        FileFormatWriter$.MODULE$.executeTask(
            routed,
            trackerId,
            context.stageId(),
            context.partitionId(),
            (int) context.taskAttemptId() & Integer.MAX_VALUE,
            committer,
            Scala.pulling(rows::next),
            Option.empty()));
  }

  private static final class Files extends OutputWriterFactory {
    private static final long serialVersionUID = 1;

    private final OutputWriterFactory stock;
    private final transient RowCursor rows;

    Files(OutputWriterFactory stock, RowCursor rows) {
      this.stock = stock;
      this.rows = rows;
    }

    @Override
    public String getFileExtension(TaskAttemptContext context) {
      return stock.getFileExtension(context);
    }

    @Override
    public OutputWriter newInstance(String path, StructType routed, TaskAttemptContext context) {
      ParquetOutput file = ParquetWriters.open(path, context);
      return new OutputWriter() {
        @Override
        public void write(InternalRow row) {
          rows.sendTo(file);
        }

        @Override
        public void close() {
          rows.close(file);
        }

        @Override
        public String path() {
          return path;
        }
      };
    }
  }
}
