package dev.bellows.spark.scan;

import dev.bellows.bridge.Makers;
import java.io.DataOutput;
import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableUtils;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.immutable.Seq;

/**
 * Parquet, for Spark's reader behind ours. Hadoop's own form of its settings compresses where each
 * came from by itself, which takes longer than planning a small query. This leaves that out.
 */
public final class LeanFormat extends ParquetFileFormat {
  private static final long serialVersionUID = 1;

  private LeanFormat() {}

  /** A copy of the scan, which lists its files and counts them by itself. */
  public static FileSourceScanExec copyOf(FileSourceScanExec scan) {
    HadoopFsRelation stock = scan.relation();
    HadoopFsRelation relation =
        new HadoopFsRelation(
            stock.location(),
            stock.partitionSchema(),
            stock.dataSchema(),
            stock.bucketSpec(),
            new LeanFormat(),
            stock.options(),
            stock.sparkSession());
    return Makers.scanOf(relation, scan);
  }

  @Override
  public Function1<PartitionedFile, scala.collection.Iterator<InternalRow>>
      buildReaderWithPartitionValues(
          SparkSession session,
          StructType data,
          StructType partitions,
          StructType required,
          Seq<Filter> filters,
          scala.collection.immutable.Map<String, String> options,
          Configuration configuration) {
    return new ParquetFileFormat()
        .buildReaderWithPartitionValues(
            session, data, partitions, required, filters, options, new Lean(configuration));
  }

  private static final class Lean extends Configuration {
    Lean(Configuration settings) {
      super(settings);
    }

    @Override
    public void write(DataOutput out) throws IOException {
      WritableUtils.writeVInt(out, size());
      for (Map.Entry<Object, Object> setting : getProps().entrySet()) {
        Text.writeString(out, (String) setting.getKey());
        Text.writeString(out, (String) setting.getValue());
        WritableUtils.writeCompressedStringArray(out, null);
      }
    }
  }
}
