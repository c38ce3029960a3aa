package dev.bellows.spark.scan;

import org.apache.spark.sql.execution.FileSourceScanExec;

/** Tells when Delta Lake's format does just what Parquet's does. Delta is not on our class path. */
public final class DeltaFormat {
  private static final String NAME = "org.apache.spark.sql.delta.DeltaParquetFileFormat";

  private DeltaFormat() {}

  /**
   * Not with mapped columns, nor with those that Delta adds for deletion vectors and row tracking.
   */
  public static boolean isPlainParquet(FileSourceScanExec scan) {
    Foreign format = new Foreign(scan.relation().fileFormat());
    if (!format.isA(NAME)
        || scan.output()
            .exists(
                column ->
                    column.name().startsWith("_")
                        || column.metadata().contains("__metadata_col"))) {
      return false;
    }
    try {
      return format.call("columnMappingMode").text().equals("NoMapping")
          && format.call("optimizationsEnabled").text().equals("true");
    } catch (IllegalStateException anotherVersion) {
      return false;
    }
  }
}
