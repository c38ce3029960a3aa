package dev.bellows.parquet;

import dev.bellows.kernel.column.Column;
import java.io.IOException;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.jspecify.annotations.Nullable;

/** Gives one requested column of a row group's batches, moving only forward. */
interface BatchReader {
  void start(BlockMetaData rowGroup);

  /** Reads at least one row of the batch that starts at the row group's row {@code batchStart}. */
  Column read(long batchStart, int @Nullable [] positions, int count) throws IOException;

  void finish() throws IOException;
}
