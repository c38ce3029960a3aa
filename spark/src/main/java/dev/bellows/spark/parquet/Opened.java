package dev.bellows.spark.parquet;

import dev.bellows.parquet.RowGroups;

/** What came of opening one split of a Parquet file. */
public sealed interface Opened {
  /**
   * Column {@code i} is field {@code i} of the scan's required schema. The caller closes the file.
   */
  record Source(RowGroups groups) implements Opened {}

  /** Spark's reader has to read this file, or raise its own error about it. */
  record Declined(String reason) implements Opened {}
}
