package dev.bellows.spark.scan;

import dev.bellows.spark.gpu.Placement;
import java.io.Serializable;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.jspecify.annotations.Nullable;

/**
 * The plan nodes that a scan works for.
 *
 * @param filter whose conditions it applies
 * @param rowsRead absent where the scan's own count of its output says the same
 * @param declined counts the files that Spark's reader reads
 */
public record ScanOwners(
    Placement scan, Placement filter, @Nullable SQLMetric rowsRead, SQLMetric declined)
    implements Serializable {}
