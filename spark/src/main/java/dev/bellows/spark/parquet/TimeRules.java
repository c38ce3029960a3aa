package dev.bellows.spark.parquet;

import dev.bellows.parquet.ColumnRequest;
import dev.bellows.parquet.Conversion;
import dev.bellows.parquet.ParquetFile;
import java.io.Serializable;
import java.util.List;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.spark.sql.catalyst.util.RebaseDateTime;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.internal.LegacyBehaviorPolicy;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.TimestampType;
import org.jspecify.annotations.Nullable;

/** Declines dates and timestamps that Spark might move to another calendar or time zone. */
record TimeRules(String datetimeRebaseMode, String int96RebaseMode, boolean convertsInt96Zone)
    implements Serializable {

  static TimeRules of(ParquetOptions options, SQLConf conf) {
    return new TimeRules(
        options.datetimeRebaseModeInRead(),
        options.int96RebaseModeInRead(),
        conf.isParquetINT96TimestampConversion());
  }

  RebaseSpec datetimeRebase(FileMetaData file) {
    return DataSourceUtils.datetimeRebaseSpec(file.getKeyValueMetaData()::get, datetimeRebaseMode);
  }

  void check(
      DataType type, ColumnRequest.Stored column, FileMetaData file, List<BlockMetaData> rowGroups)
      throws DeclinedException {
    if (!(type instanceof DateType || type instanceof TimestampType)) {
      return;
    }
    if (column.conversion() == Conversion.INT96_TO_MICROS) {
      checkInt96(column, file);
    } else if (!isCorrected(datetimeRebase(file))) {
      long firstSafe = firstSafeValue(type, column.conversion());
      for (BlockMetaData rowGroup : rowGroups) {
        if (!startsFrom(ParquetFile.chunk(rowGroup, column.name()), firstSafe)) {
          throw mayNeedRebase(column);
        }
      }
    }
  }

  /** INT96 has no usable statistics, so only the file's metadata can clear it. */
  private void checkInt96(ColumnRequest.Stored column, FileMetaData file) throws DeclinedException {
    if (convertsInt96Zone && !String.valueOf(file.getCreatedBy()).startsWith("parquet-mr")) {
      throw new DeclinedException("column " + column.name() + " needs a time zone conversion");
    }
    if (!isCorrected(
        DataSourceUtils.int96RebaseSpec(file.getKeyValueMetaData()::get, int96RebaseMode))) {
      throw mayNeedRebase(column);
    }
  }

  private static boolean isCorrected(RebaseSpec rebase) {
    return rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED());
  }

  /** From this stored value on, both calendars agree. */
  private static long firstSafeValue(DataType type, Conversion conversion) {
    if (type instanceof DateType) {
      return RebaseDateTime.lastSwitchJulianDay();
    }
    long micros = RebaseDateTime.lastSwitchJulianTs();
    return conversion == Conversion.MILLIS_TO_MICROS ? -Math.floorDiv(-micros, 1000L) : micros;
  }

  private static boolean startsFrom(@Nullable ColumnChunkMetaData chunk, long smallest) {
    Statistics<?> statistics = chunk == null ? null : chunk.getStatistics();
    if (chunk == null || statistics == null) {
      return false;
    }
    return statistics.hasNonNullValue()
        ? ((Number) statistics.genericGetMin()).longValue() >= smallest
        : statistics.getNumNulls() == chunk.getValueCount();
  }

  private static DeclinedException mayNeedRebase(ColumnRequest.Stored column) {
    return new DeclinedException("column " + column.name() + " may need a calendar rebase");
  }
}
