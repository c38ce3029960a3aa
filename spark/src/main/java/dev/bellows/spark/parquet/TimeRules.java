package dev.bellows.spark.parquet;

import dev.bellows.parquet.ColumnRequest;
import dev.bellows.parquet.Conversion;
import dev.bellows.parquet.ParquetFile;
import java.io.Serializable;
import java.util.List;
import java.util.function.LongUnaryOperator;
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

/** Moves dates and timestamps between calendars as Spark does, or declines them. */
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

  /** What moves the column to today's calendar; null if nothing has to. */
  @Nullable LongUnaryOperator rebase(
      DataType type, ColumnRequest.Stored column, FileMetaData file, List<BlockMetaData> rowGroups)
      throws DeclinedException {
    if (!(type instanceof DateType || type instanceof TimestampType)) {
      return null;
    }
    // INT96 has no usable statistics, so only the file's metadata can clear it.
    boolean isInt96 = column.conversion() == Conversion.INT96_TO_MICROS;
    if (isInt96
        && convertsInt96Zone
        && !String.valueOf(file.getCreatedBy()).startsWith("parquet-mr")) {
      throw new DeclinedException("column " + column.name() + " needs a time zone conversion");
    }
    RebaseSpec rebase =
        isInt96
            ? DataSourceUtils.int96RebaseSpec(file.getKeyValueMetaData()::get, int96RebaseMode)
            : datetimeRebase(file);
    long firstSafe = firstSafeValue(type, column.conversion());
    if (rebase.mode().equals(LegacyBehaviorPolicy.CORRECTED())
        || (!isInt96
            && rowGroups.stream()
                .allMatch(
                    group -> startsFrom(ParquetFile.chunk(group, column.path()), firstSafe)))) {
      return null;
    } else if (!rebase.mode().equals(LegacyBehaviorPolicy.LEGACY())) {
      throw new DeclinedException("column " + column.name() + " may need a calendar rebase");
    }
    String zone = rebase.timeZone();
    return type instanceof DateType
        ? day -> RebaseDateTime.rebaseJulianToGregorianDays((int) day)
        : micros -> RebaseDateTime.rebaseJulianToGregorianMicros(zone, micros);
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
}
