package dev.bellows.spark.write;

import dev.bellows.bridge.BellowsWriteExec;
import dev.bellows.bridge.WriteLogic;
import dev.bellows.engine.task.Operator;
import dev.bellows.spark.Settings;
import dev.bellows.spark.interop.Scala;
import dev.bellows.spark.interop.Trees;
import dev.bellows.spark.operator.Inputs;
import dev.bellows.spark.parquet.Shapes;
import dev.bellows.spark.row.Layout;
import dev.bellows.spark.task.Pipeline;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.internal.io.SparkHadoopWriterUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.connector.write.WriterCommitMessage;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.datasources.BasicWriteJobStatsTracker;
import org.apache.spark.sql.execution.datasources.WriteFilesExec;
import org.apache.spark.sql.execution.datasources.WriteFilesSpec;
import org.apache.spark.sql.execution.datasources.WriteJobDescription;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.execution.metric.SQLMetrics;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.slf4j.LoggerFactory;

/**
 * Writes Parquet from batches, inside Spark's write task. Spark is shown each row's partition and
 * bucket, chooses its file, counts it and commits; the values go to that file as columns.
 */
public record WriteFilesLogic(WriteFilesExec stock) implements WriteLogic {
  private static final String ROWS = "columnarRows";

  public static Optional<String> obstacle(WriteFilesExec write) {
    SQLConf conf = write.conf();
    if (write.fileFormat().getClass() != ParquetFileFormat.class) {
      return Optional.of("the format is " + write.fileFormat());
    } else if (conf.writeLegacyParquetFormat()
        || !conf.getConfString(SQLConf.PARQUET_REBASE_MODE_IN_WRITE().key())
            .equalsIgnoreCase("CORRECTED")
        || !conf.getConfString(SQLConf.PARQUET_INT96_REBASE_MODE_IN_WRITE().key())
            .equalsIgnoreCase("CORRECTED")) {
      return Optional.of("the legacy layout or calendar is asked for");
    }
    return Trees.output(write.child()).stream()
        .filter(column -> !canWrite(column.dataType()))
        .map(column -> "the column " + column + " has the type " + column.dataType().sql())
        .findFirst();
  }

  private static boolean canWrite(DataType declared) {
    DataType type = Layout.sqlType(declared);
    List<StructField> parts = Shapes.partsOf(type);
    return parts.isEmpty()
        ? type instanceof StringType || Layout.canCompare(type)
        : parts.stream().allMatch(part -> canWrite(part.dataType()));
  }

  public SparkPlan toNode() {
    return new BellowsWriteExec(this, stock.child());
  }

  @Override
  public Map<String, SQLMetric> metrics(SparkContext context) {
    return Map.of(ROWS, SQLMetrics.createMetric(context, "rows written as columns"));
  }

  @Override
  public RDD<WriterCommitMessage> write(BellowsWriteExec node, WriteFilesSpec spec) {
    SparkPlan child = node.child();
    WriteJobDescription job = spec.description();
    Optional<String> obstacle = obstacle(child, spec);
    if (obstacle.isPresent()) {
      if (Settings.explain(child.conf())) {
        LoggerFactory.getLogger(WriteFilesLogic.class)
            .warn("Spark writes the files for Bellows: {}", obstacle.get());
      }
      return stock.withNewChildren(Scala.seq(List.of(child))).executeWrite(spec);
    }
    List<Attribute> all = Scala.list(job.allColumns());
    int[] wanted =
        Stream.concat(Scala.list(job.dataColumns()).stream(), WriteTask.routingOf(job).stream())
            .mapToInt(column -> Trees.indexOf(all, column))
            .toArray();
    int[] read = IntStream.of(wanted).distinct().toArray();
    RDD<Operator> input = Pipeline.atLeastOnePartition(Inputs.batches(child, read));
    List<Integer> places = IntStream.of(read).boxed().toList();
    int[] routing =
        IntStream.of(wanted).skip(job.dataColumns().size()).map(places::indexOf).toArray();
    String trackerId =
        SparkHadoopWriterUtils.createJobTrackerID(java.util.Date.from(Instant.now()));
    return Pipeline.transform(
        input,
        null,
        false,
        new WriteTask(job, spec.committer(), trackerId, routing, node.longMetric(ROWS)));
  }

  private static Optional<String> obstacle(SparkPlan child, WriteFilesSpec spec) {
    WriteJobDescription job = spec.description();
    if (spec.concurrentOutputWriterSpecFunc().apply(child).isDefined()) {
      return Optional.of("a task may write several files at once");
    } else if (!job.statsTrackers()
        .forall(tracker -> tracker.getClass() == BasicWriteJobStatsTracker.class)) {
      return Optional.of("something else looks at the rows that are written");
    } else if (job.dataColumns().toSet().size() < job.dataColumns().size()) {
      return Optional.of("a column is written twice");
    }
    return ParquetWriters.unknownSetting(job.serializableHadoopConf().value())
        .map(key -> key + " is set");
  }
}
