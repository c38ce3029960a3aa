package dev.bellows.spark.exchange;

import dev.bellows.spark.interop.Scala;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.rdd.RDD;
import org.apache.spark.shuffle.ShuffleHandle;
import org.apache.spark.shuffle.checksum.RowBasedChecksum;
import org.apache.spark.shuffle.sort.BypassMergeSortShuffleHandle;
import org.apache.spark.shuffle.sort.SerializedShuffleHandle;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.Option;
import scala.Product2;

/**
 * A shuffle of blocks. Up to 200 partitions, Spark's stock manager would have each task open a file
 * for each of them, which costs more than our rows do. For what {@link BlockWriter} hands on, this
 * picks the manager's other writer, which sorts serialized records in managed memory and writes the
 * same format as one file.
 */
final class BlockDependency extends ShuffleDependency<Object, InternalRow, InternalRow> {
  private static final long serialVersionUID = 1;
  private static final int MAX_SEPARATE_FILES = 16;

  private final RowChecksums checksums;

  BlockDependency(
      RDD<Product2<Object, InternalRow>> blocks,
      int partitions,
      RowChecksums checksums,
      scala.collection.immutable.Map<String, SQLMetric> metrics) {
    super(
        blocks,
        new PartitionIdPassthrough(partitions),
        new BlockSerializer(),
        Option.empty(),
        Option.empty(),
        false,
        new BlockWriter(metrics),
        Scala.tag(int.class),
        Scala.tag(InternalRow.class),
        Scala.tag(InternalRow.class));
    this.checksums = checksums;
  }

  /** Each writer asks once. */
  @Override
  public RowBasedChecksum[] rowBasedChecksums() {
    return checksums.open(partitioner().numPartitions());
  }

  @Override
  public boolean checksumMismatchFullRetryEnabled() {
    return checksums.retriesStages() && !shuffleMergeAllowed();
  }

  @SuppressWarnings("MissingOverride") // Spark has it from 4.2.
  public boolean checksumMismatchQueryLevelRollbackEnabled() {
    return checksums.retriesQuery();
  }

  @Override
  public ShuffleHandle shuffleHandle() {
    ShuffleHandle handle = super.shuffleHandle();
    boolean manyFiles =
        handle instanceof BypassMergeSortShuffleHandle
            && partitioner().numPartitions() > MAX_SEPARATE_FILES;
    return manyFiles ? new SerializedShuffleHandle<>(shuffleId(), this) : handle;
  }
}
