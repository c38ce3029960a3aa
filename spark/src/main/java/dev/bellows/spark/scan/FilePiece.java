package dev.bellows.spark.scan;

import dev.bellows.engine.offload.Size;
import dev.bellows.parquet.RowGroups;
import java.util.function.LongConsumer;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.jspecify.annotations.Nullable;

/**
 * A split of a file, or if its footer has been read, some of its row groups. It rides through
 * Spark's loop over files as an entry among the split's metadata.
 */
record FilePiece(PartitionedFile file, @Nullable RowGroups groups) {
  private static final String KEY = "bellows.reading";

  /** What the reader is told about a split. */
  record Reading(@Nullable RowGroups groups, LongConsumer countRead) {
    static Reading of(PartitionedFile file) {
      return (Reading) file.otherConstantMetadataColumnValues().apply(KEY);
    }
  }

  /** Without a footer, a guess. */
  Size size() {
    return groups == null
        ? new Size(file.length() / Long.BYTES, file.length())
        : new Size(groups.rows(), groups.decodedBytes());
  }

  PartitionedFile forReader(LongConsumer countRead) {
    return file.copy(
        file.partitionValues(),
        file.filePath(),
        file.start(),
        file.length(),
        file.locations(),
        file.modificationTime(),
        file.fileSize(),
        file.otherConstantMetadataColumnValues().updated(KEY, new Reading(groups, countRead)));
  }
}
