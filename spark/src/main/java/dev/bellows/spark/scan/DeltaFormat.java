package dev.bellows.spark.scan;

import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileFormat;

/** Tells when Delta Lake's format does just what Parquet's does. Delta is not on our class path. */
public final class DeltaFormat {
  private static final String NAME = "org.apache.spark.sql.delta.DeltaParquetFileFormat";

  private DeltaFormat() {}

  /**
   * Not with mapped columns, nor with those that Delta adds for deletion vectors and row tracking.
   */
  public static boolean isPlainParquet(FileSourceScanExec scan) {
    FileFormat format = scan.relation().fileFormat();
    if (!format.getClass().getName().equals(NAME)
        || scan.output()
            .exists(
                column ->
                    column.name().startsWith("_")
                        || column.metadata().contains("__metadata_col"))) {
      return false;
    }
    try {
      return MethodUtils.invokeMethod(format, "columnMappingMode").toString().equals("NoMapping")
          && MethodUtils.invokeMethod(format, "optimizationsEnabled").equals(true);
    } catch (ReflectiveOperationException anotherVersion) {
      return false;
    }
  }
}
